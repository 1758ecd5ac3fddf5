"""PDFs written operator by operator, on pages of 600 by 800 points that are measured from the bottom."""

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    NumberObject,
    TextStringObject,
)

from tests.conversations.attachments.samples import saved

FONTS = {
    "F": "Helvetica",
    "B": "Helvetica-Bold",
    "C": "Courier",
    "S": "Symbol",
    "Z": "ZapfDingbats",
    "W": "ABCDEF+Wingdings-Regular",
}
# The glyphs of the font U, which maps them to Unicode. It is as wide as Courier: 6 points at size 10.
GLYPHS = [*" 0123456789.,%()-USBabdefilorsx", *"שלוםמחירעהאבקسعرالمبغيب١٢٥", "ﬁ", "ﻻ", "ﺳ", "ff", "\uf0fe"]


def value(plain):
    if isinstance(plain, dict) and not isinstance(plain, DictionaryObject):
        return DictionaryObject({NameObject(f"/{key}"): value(each) for key, each in plain.items()})
    if type(plain) is list:
        return ArrayObject(map(value, plain))
    if type(plain) is str:
        return NameObject(plain) if plain.startswith("/") else TextStringObject(plain)
    return {int: NumberObject, float: FloatObject}.get(type(plain), lambda same: same)(plain)


def stream(writer, data, **entries):
    made = DecodedStreamObject()
    made.set_data(data)
    made.update(value(entries))
    return writer._add_object(made)


def resources(writer):
    fonts = {
        key: {"Type": "/Font", "Subtype": "/Type1", "BaseFont": f"/{name}"} for key, name in FONTS.items()
    }
    pairs = " ".join(
        f"<{code:02x}> <{text.encode('utf-16-be').hex()}>" for code, text in enumerate(GLYPHS, 32)
    )
    to_unicode = stream(writer, f"begincmap {len(GLYPHS)} beginbfchar {pairs} endbfchar endcmap".encode())
    fonts["U"] = {**fonts["C"], "ToUnicode": to_unicode}
    fonts["W"] |= {"Subtype": "/TrueType", "FirstChar": 0, "LastChar": 255, "Widths": [800] * 256}
    fonts["W"]["FontDescriptor"] = {"FontName": fonts["W"]["BaseFont"], "Flags": 4}
    identity = {"Registry": "Adobe", "Ordering": "Identity", "Supplement": 0}
    glyphs = {"Type": "/Font", "Subtype": "/CIDFontType2", "BaseFont": "/Lost", "CIDSystemInfo": identity}
    fonts["G"] = {
        "Type": "/Font",
        "Subtype": "/Type0",
        "Encoding": "/Identity-H",
        "DescendantFonts": [glyphs],
    }
    grey = {
        "Subtype": "/Image",
        "Width": 40,
        "Height": 40,
        "ColorSpace": "/DeviceGray",
        "BitsPerComponent": 8,
    }
    pictures = {f"P{shade}": stream(writer, bytes([shade]) * 1600, **grey) for shade in (100, 200)}
    return writer._add_object(value({"Font": fonts, "XObject": pictures}))


def pdf(*pages, annotations=(), **entries):
    """The annotations are on the first page. Each page has the other entries."""
    writer = PdfWriter()
    shared = resources(writer)
    for content in pages:
        page = writer.add_blank_page(600, 800)
        page.update(value({"Resources": shared, "Contents": stream(writer, content.encode()), **entries}))
    added = [writer._add_object(value(each)) for each in annotations]
    writer.pages[0].update(value({"Annots": added}))
    if fields := [each for each in added if "/FT" in each.get_object()]:
        writer.root_object.update(value({"AcroForm": {"Fields": fields}}))
    return saved(writer.write)


def text(x, y, words, font="C", size=10):
    """Courier's letters are 0.6 of its size wide."""
    codes = bytes(32 + GLYPHS.index(each) for each in words) if font == "U" else words.encode("latin-1")
    return f"BT /{font} {size} Tf {x} {y} Td <{codes.hex()}> Tj ET\n"


def lines(x, y, *texts):
    return "".join(text(x, y - 12 * number, each) for number, each in enumerate(texts))


def rule(x, y, to_x, to_y):
    return f"0.5 w {x} {y} m {to_x} {to_y} l S\n"


def picture(x, y, width, height, shade=100):
    return f"q {width} 0 0 {height} {x} {y} cm /P{shade} Do Q\n"


def annotation(kind, rect, **entries):
    return {"Type": "/Annot", "Subtype": f"/{kind}", "Rect": rect, **entries}
