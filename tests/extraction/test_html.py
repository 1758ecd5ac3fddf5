import base64
import io

import pytest
from PIL import Image

from extraction import limits
from extraction.content import Omission, Origin
from extraction.refusals import FileRefused
from tests.extraction.reading import read, text_of

STYLE = r"""<!-- @font-face {font-family: x} .old {text-decoration: line-through} .up {vertical-align: super}
sup {vertical-align: baseline} .gone {display: none} #shown {display: inline} .gone {display: none}
.row {display: flex} a:-moz-odd {display: none} .greek {font: 12pt Symbol, serif}
.price::before, .euro:before {content: "\20AC "} .loss.price::before {content: '-US$' / "minus"}
[data-unit]::after {content: " " attr(data-unit)} .clear:after {content: "."; visibility: hidden}
.clause::before {content: counter(c) ". "} .noted::after {content: "1"; vertical-align: super} -->"""
MEANINGS = [
    ("10<sup>6</sup>, H<sub>2</sub>O, 2<sup>n<sup>2</sup></sup>", "10^(6), H_(2)O, 2^(n^(2))"),
    ("10<span class=up>-</span><span class=up>3</span>", "10^(-3)"),
    ('5<span style="position:relative;top:-4pt;mso-text-raise:4pt">2</span>', "5^(2)"),
    ('$19<span style="font-size:60%;vertical-align:top">99</span>', "$19^(99)"),
    ('5<span style="vertical-align:-1px">2</span>', "52"),
    ("<s>900</s>950 <span class=old>800</span>850", "~~900~~950 ~~800~~850"),
    ("<del><p>One<p>Two</del>", "~~One~~\n\n~~Two~~"),
    ("a <span class=gone>b</span> <span class=gone id=shown>c</span>", "a [Hidden: b] c"),
    ("<b class=price>5</b> <b class='price loss'>7</b> <b data-unit=MW>2</b>", "€5 -US$7 2 MW"),
    ("<p class='clause clear'><b class=noted>250</b>", "0. 250^(1)"),
    ("<div hidden>b</div>c", "[Hidden: b]\n\nc"),
    ("<div class=row><b>12</b><b>34</b></div>", "12 34"),
    ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> cup", r"$\frac{1}{2}$ cup"),
    ('<script type="math/tex">x^2</script>', "$x^2$"),
    ("<font face=Symbol>m</font>g <span class=greek>a</span> <font face=Wingdings>þ</font>", "μg α ☑"),
    ("<input type=checkbox checked>Yes <input type=radio>No", "☒ Yes ☐ No"),
    ("<input value=Ann><input type=hidden value=t><textarea>Hi</textarea>", "[Field: Ann] [Field: Hi]"),
    ("<select><option>A<option selected>B</select>", "[Chosen: B]"),
    ("<ol start=4 type=a><li>x<li value=27>y<ul><li>z</ul></ol>", "d. x\naa. y\n    - z"),
    ('<ol reversed style="list-style:upper-roman"><li>x<li>y</ol>', "II. x\nI. y"),
    ("<a href=https://example.org/b>here</a> <a href=#top>up</a>", "[here](https://example.org/b) up"),
    ("<a class=sdfootnotesym href=#a>1</a>20% off", "^(1)20% off"),
    ("100<comment>No tax</comment>", "100 [Comment: No tax]"),
    ("a_b 2*3 &lt;i&gt;<br>next<!-- todo -->", "a_b 2*3 <i>\nnext"),
    (
        "<h2>Use <code>x</code></h2><pre><code>if a:\n    b</code></pre>",
        "## Use `x`\n\n```\nif a:\n    b\n```",
    ),
    ("<blockquote>a<br>b</blockquote>", "> a\n> b"),
    ("<svg><text>May</text><text>40</text></svg>", "[A drawing: May; 40]"),
    ("<font>x" * 600, "x" * 600),
    (
        "<table><tr><th>Day<th>Out<th>In<tr><td rowspan=2>3 May<td>40<td><tr><td><td><p>7<p>5"
        "<tr><td colspan=2>Sum<td><table><tr><td>x<td>y</table><tr hidden><td>a</table>",
        "| Day | Out | In |\n|---|---|---|\n| 3 May | 40 |  |\n| [same cell as above] |  | 7<br>5 |\n"
        "| Sum | [same cell as left] | ¦ x ¦ y ¦ |\n| [Hidden: a] |  |  |",
    ),
    ("<table><tr><td colspan=2 style=mso-ignore:colspan>Long<td>1</table>", "| Long |  | 1 |\n|---|---|---|"),
    ("<table><tr><td><td><h1>News</h1><tr><td><td>Text</table>", "# News\n\nText"),
]


def page(body, head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


@pytest.mark.parametrize(("body", "expected"), MEANINGS, ids=range(len(MEANINGS)))
def test_a_page_keeps_its_meaning(body, expected):
    *blocks, note = read(page(body, f"<style>{STYLE}</style>").encode(), "a.html").blocks

    assert "\n\n".join(block.markdown for block in blocks) == expected
    assert "styles are left out" in note.markdown


NUMBER = 'p::before {counter-increment: n; content: counter(n) " "}'
COUNTERS = {
    "- Clause 7. Pay\n- Clause 8. Leave": (
        "ol {counter-reset: a 6; list-style: none}"
        'li:before {counter-increment: a; content: "Clause " counter(a) ". "}',
        "<ol><li>Pay<li>Leave</ol>",
    ),
    "- 1) a\n  - 1.1) b\n  - 1.2) c\n- 2) d": (
        'ol {counter-reset: N} li {counter-increment: N} li::marker {content: counters(N, ".") ") "}',
        "<ol><li>a<ol><li>b<li>c</ol><li>d</ol>",
    ),
    "## I a\n\nI(a) b\n\nI(b) c\n\n## II d\n\nII(a) e": (
        "body {counter-reset: h} h2 {counter-increment: h; counter-reset: p} p {counter-increment: p}"
        'h2::before {content: counter(h, upper-roman) " "}'
        'p::before {content: counter(h, upper-roman) "(" counter(p, lower-alpha) ") "}',
        "<h2>a</h2><p>b<p>c<h2>d</h2><p>e",
    ),
    "1 a\n\n[Hidden: b]\n\n2 c": (NUMBER + "body {counter-reset: n}", "<p>a<p hidden>b<p>c"),
    "1 a\n\n1 b": (NUMBER, "<p>a<p>b"),  # without a reset, each has a counter of its own
    "1 a\n\n10 b": (NUMBER + "body {counter-reset: n}", "<p>a<p style='counter-set: n 9'>b"),
    "- §4 a\n- §5 b": (
        'li::marker {content: "§" counter(list-item) " "}',
        "<ol start=4><li>a<li>b</ol>",
    ),
}


@pytest.mark.parametrize("shown", COUNTERS)
def test_counters_give_the_numbers_that_a_browser_shows(shown):
    style, body = COUNTERS[shown]

    assert text_of(page(body, f"<style>{style}</style>").encode(), "a.html").startswith(f"{shown}\n\n[Scr")


@pytest.mark.parametrize(
    ("queries", "applies"),
    [
        *(("screen", True), ("ALL", True), ("print, screen", True), ("not print", True)),
        *(("only screen and (min-width: 48em)", True), ("(width >= 900px)", True), ("print", False)),
        *(("screen and (max-width: 600px)", False), ("print and (min-width: 1px)", False)),
    ],
)
def test_the_rules_for_a_desktop_screen_apply(queries, applies):
    struck = 'b {quotes: "}" "{"; /* } */ text-decoration: line-through}'
    nested = f"<style>@media all {{@media {queries} {{{struck}}}}} i {{vertical-align: super}}</style>"
    whole = f'<style media="{queries}">{struck}</style><style>i {{vertical-align: super}}</style>'

    for head in (nested, whole):
        text = text_of(page("<b>9</b><i>1</i>", head).encode(), "a.html")
        assert text.startswith("~~9~~^(1)" if applies else "9^(1)")


def test_what_is_left_out_is_counted_and_a_picture_is_scanned_once():
    Image.new("RGB", (300, 100)).save(png := io.BytesIO(), "PNG")
    picture = f'<img alt=Sales src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'
    rest = "<img src=a.png><img width=1 src=b.gif><video></video><script>go()</script>"

    content = read(page(f"<ul><li>{picture}{picture}</ul>{rest}").encode(), "a.html")

    assert content.media_type == "text/html"
    assert content.left_out == {Omission.PICTURE: 3, Omission.RECORDING: 1, Omission.SCRIPT: 1}
    assert content.blocks[0].markdown == "- [A picture: Sales][A picture: Sales]"
    assert [block.draw().size for block in content.blocks if block.origin == Origin.SCAN] == [(300, 100)]


def test_a_page_that_word_saved_reads_like_the_document():
    saved = """<html xmlns:o="urn:schemas-microsoft-com:office:office"><head>
    <meta http-equiv=Content-Type content="text/html; charset=windows-1252">
    <meta name=ProgId content=Word.Document>
    <!--[if gte mso 9]><xml><o:Author>Ann</o:Author></xml><![endif]-->
    <style><!-- span.MsoFootnoteReference {mso-style-priority:99; vertical-align:super;} --></style></head>
    <body><p class=MsoListParagraph style='mso-list:l0 level1 lfo1'><![if !supportLists]><span
    style='font-family:Symbol'>m<span
    style='font:7.0pt "Times New Roman"'>&nbsp;&nbsp; </span></span><![endif]>250<a
    href="#_ftn1"><span class=MsoFootnoteReference><![if !supportFootnotes]><span
    class=MsoFootnoteReference>[1]</span><![endif]></span></a> €<o:p></o:p></p>
    <p><o:p>&nbsp;</o:p></p></body></html>"""

    assert text_of(saved.encode("cp1252"), "Lease.htm") == "μ 250^([1]) €"


@pytest.mark.parametrize(
    ("declared", "saved", "text", "named"),
    [
        ("windows-1251", "cp1251", "Привет", "cp1251"),
        ("iso-8859-1", "cp1252", "“5 €”", "cp1252"),
        ("Shift_JIS", "cp932", "①東京", "cp932"),
        ("iso-2022-jp", "iso2022_jp", "東京", "iso2022_jp_2"),
        ("windows-1252", "utf-8", "Grüße", ""),
        ("unicode", "utf-16", "Grüße", ""),
        ("nonsense", "cp1252", "Grüße", "cp1252"),
    ],
)
def test_a_page_is_read_in_the_charset_that_it_declares(declared, saved, text, named):
    head = f'<meta http-equiv=Content-Type content="text/html; charset={declared}">'

    content = read(page(text, head).encode(saved), "a.htm")

    assert (content.blocks[0].markdown, content.encoding) == (text, named)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        *((name, page("<p>Hi</p>")) for name in ("a.txt", "a.html.txt", "a.vue", "a.php", "index.html")),
        ("card.html", "<div class=card><p>Hi</p></div>"),
        ("base.html", page("{% block body %}{% endblock %}")),
        ("base.html", page("<a href='{{ url }}'>Hi</a>")),
        ("app.html", page("<div id=root></div><script>start()</script>", "<title>App</title>")),
    ],
)
def test_source_stays_source(name, source):
    assert read(source.encode(), name).media_type == "text/plain"
    assert text_of(source.encode(), name) == source


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("index.html", "<!-- saved from url=(0020)https://example.org/ -->\n" + page("Hi")),
        ("Guide.HTM", page("<pre>{% if %}</pre>")),
        ("export.xls", "<table><tr><td>1<td>2</table>"),
    ],
)
def test_what_a_program_saved_is_a_page(name, source):
    assert read(source.encode(), name).media_type == "text/html"


@pytest.mark.parametrize(
    "body",
    ["<ul><li>a" * (limits.MARKUP_DEPTH + 1), "<table><tr><td>a<td colspan=1000>b" + "<tr><td>c" * 2100],
)
def test_a_page_past_the_limits_is_refused(body):
    with pytest.raises(FileRefused, match="too large"):
        read(page(body).encode(), "a.html")
