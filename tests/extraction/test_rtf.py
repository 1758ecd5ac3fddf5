import io

import pytest
from PIL import Image

from extraction.content import Omission, Origin
from extraction.refusals import FileRefused
from tests.extraction.reading import read, text_of

HEAD = (
    r"{\rtf1\ansi\ansicpg1251\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 05}Symbol;}"
    r"{\f2\fcharset128 Mincho;}{\f3\fcharset0 Arial;}{\f4\fcharset2 Wingdings;}}"
    r"{\stylesheet{\s1 heading 2;}}{\info{\author Ann}}{\*\generator Pen;}"
)
BOX = r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres%d\ffdefres%d}}}{\fldrslt}}"
MEANINGS = [
    (r"\'cf\'f0\'e8 {\f3 caf\'e9} {\f2 \'95\\\'8e" "\r\n" r"\'a6}", "При café 表示"),
    (r"\u1055?\u1088\'3f{\uc2\u26085\'93\'fa}{\uc0\u-10179\u-8704 !}", "Пр日😀!"),
    (r"a\{b\} <i> \\ \ldblquote c\rdblquote\line d\tab e", "a{b} <i> \\ “c”\nd\te"),
    (r"10{\super -}{\super\up0 3} H\sub 2\nosupersub O 5{\up6 2}{\dn2 n}", "10^(-3) H_(2)O 5^(2)_(n)"),
    (r"\strike 900\strike0 950 {\deleted not }{\v secret}", "~~900~~950 [Hidden: secret]"),
    (r"50 {\f1 m}g {\f4\u-3842\'fe} {\field{\*\fldinst SYMBOL 97 \\f " '"Symbol"}{\\fldrslt}}', "50 μg ☑ α"),
    (BOX % (1, 0) + BOX % (0, 1) + BOX % (25, 1), "☒☐☒"),
    (
        r"{\field{\*\fldinst FORMDROPDOWN{\*\formfield{\ffres1{\*\ffl A}{\*\ffl B}}}}{\fldrslt}}",
        "B",
    ),
    (r'{\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt here}}', "[here](https://example.org)"),
    (
        r"250{\super\chftn{\footnote\pard\chftn With tax\par}} euros",
        "250[footnote 1] euros\n\n[footnote 1]: With tax",
    ),
    (r"\ftnstart3\ftnnauc 5{\footnote\chftn a}", "5[footnote C]\n\n[footnote C]: a"),
    (r"5{\super *}{\footnote * a}", "5^(*)[Footnote: * a]"),
    (r"{\listtext 1.}{\deleted Old\par}New", "New"),
    (r"9{\*\atnauthor Bo}\chatn{\*\annotation Low?}", "9[Comment by Bo: Low?]"),
    (
        r"{\header Draft\par}{\headerf Draft\par}\s1 Terms\par\pard Text",
        "[Header: Draft]\n\n## Terms\n\nText",
    ),
    (r"{\listtext 4.\tab}a\par{\listtext\f1\'b7\tab}\ilvl1 b\par", "4. a\n\n  - b"),
    (r"{\shp{\*\shpinst{\shptxt Boxed\par}}{\shprslt Boxed}}", "Boxed"),
    (r"{\mmath{\*\moMath{\mf{\mfPr{\mctrlPr}}{\mnum{\i{\mr\msty2 1}}}{\mden{\mr 2}}}}}", r"$\frac{1}{2}$"),
    (
        r"\trowd\clvmgf\cellx1000\cellx2000\cellx3000\intbl May\cell 40\cell\cell\row"
        r"\trowd\clvmrg\cellx1000\cellx2000\cellx3000\cell\cell 7\par 5\cell\row"
        r"\trowd\cellx2010\cellx3000 Sum\cell\itap2 x\nestcell y\nestcell"
        r"{\*\nesttableprops\trowd\cellx400\cellx800\nestrow}{\nonesttables\par}\itap1\cell\row"
        r"\trowd\cellx1000\clmgf\cellx2000\clmrg\cellx3000\cell 9\cell\cell\row\pard End",
        "| May | 40 |  |\n|---|---|---|\n| [same cell as above] |  | 7<br>5 |\n"
        "| Sum | [same cell as left] | ¦ x ¦ y ¦ |\n|  | 9 | [same cell as left] |\n\nEnd",
    ),
]


def rtf(body):
    return (HEAD + body + "}").encode("latin-1")


@pytest.mark.parametrize(("body", "expected"), MEANINGS, ids=range(len(MEANINGS)))
def test_a_document_keeps_its_meaning(body, expected):
    assert text_of(rtf(body), "letter.doc") == expected


def test_pictures_are_counted_and_scanned():
    Image.new("RGB", (300, 100)).save(png := io.BytesIO(), "PNG")
    data = png.getvalue()
    digits = r"{\*\shppict{\pict\pngblip " + data.hex() + r"}}{\nonshppict{\pict\wmetafile8 00}}"
    binary = rf"{{\pict\pngblip\bin{len(data)} {data.decode('latin-1')}}}"

    for picture in (digits, binary):
        content = read(rtf(picture + r"{\object{\*\objdata 00}}"))
        assert content.media_type == "application/rtf"
        assert content.left_out == {Omission.PICTURE: 1, Omission.EMBEDDED_FILE: 1}
        assert [block.draw().size for block in content.blocks if block.origin == Origin.SCAN] == [(300, 100)]


def test_a_file_that_names_no_code_page_is_read_in_its_users():
    data = rb"{\rtf1\ansi \'a3\'f3d\'9f}"

    assert text_of(data, languages=["pl"]) == text_of(data, encoding="cp1250") == "Łódź"
    assert (read(data).encoding, read(rtf(r"\'cf")).encoding) == ("cp1252", "")


@pytest.mark.parametrize(
    ("data", "reason"), [(rtf("Cut")[:-1], "incomplete"), (rtf("{" * 200), "levels deep")]
)
def test_a_broken_file_is_refused(data, reason):
    with pytest.raises(FileRefused, match=reason):
        read(data)
