"""Office and OpenDocument files made of the XML that a test gives."""

from tests.conversations.attachments.samples import archive

OPEN_XML = "http://schemas.openxmlformats.org"
RELATIONSHIPS = f"{OPEN_XML}/officeDocument/2006/relationships"
NAMESPACES = {
    "r": RELATIONSHIPS,
    "m": f"{OPEN_XML}/officeDocument/2006/math",
    "w": f"{OPEN_XML}/wordprocessingml/2006/main",
    "p": f"{OPEN_XML}/presentationml/2006/main",
    "a": f"{OPEN_XML}/drawingml/2006/main",
}
DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())


def part(xml):
    return f"<root {DECLARED}>{xml}</root>"


def relationships(**targets):
    """Each one's id is its kind, or that and a number."""
    entries = (
        f'<Relationship Id="{key}" Type="{RELATIONSHIPS}/{key.rstrip("0123456789")}" Target="{target}" '
        f'TargetMode="{"External" if "://" in target else "Internal"}"/>'
        for key, target in targets.items()
    )
    return f"<Relationships>{''.join(entries)}</Relationships>"


def package(main, xml, parts):
    """All the parts lie in one folder, and each can refer to the others, and to `link`."""
    folder = main.partition("/")[0]
    links = relationships(link="https://example.org/", **{name: f"{name}.xml" for name in parts})
    entries = {
        f"{folder}/{name}.xml": each if isinstance(each, bytes) else part(each)
        for name, each in parts.items()
    }
    entries[main] = part(xml)
    return archive(entries | {f"{folder}/_rels/{name.partition('/')[2]}.rels": links for name in entries})


def word(body, **parts):
    return package("word/document.xml", f"<w:body>{body}</w:body>", parts)


def powerpoint(shapes, **parts):
    slides = '<p:sldIdLst><p:sldId id="256" r:id="slide"/></p:sldIdLst>'
    return package("ppt/presentation.xml", slides, {"slide": tree(shapes), **parts})


def tree(shapes):
    return f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>"


def opendocument(body, styles="", kind="text", masters=""):
    """Without most prefixes, which the reader does not need."""
    media_type = f"application/vnd.oasis.opendocument.{kind.replace('drawing', 'graphics')}"
    return (
        f'<office:document xmlns:office="urn:office" office:mimetype="{media_type}"><styles>{styles}</styles>'
        f"<master-styles>{masters}</master-styles><body><{kind}>{body}</{kind}></body></office:document>"
    ).encode()
