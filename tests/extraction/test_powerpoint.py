"""What PowerPoint writes and LibreOffice does not. test_office.py has the rest."""

import pytest

from extraction.content import Omission
from tests.extraction.packages import powerpoint, tree
from tests.extraction.reading import read, text_of


def line(text, properties=""):
    return f"<a:p>{properties}<a:r><a:t>{text}</a:t></a:r></a:p>"


def shape(lines="", role="", properties="<p:cNvPr/>", tag="sp"):
    names = f"<p:nvSpPr>{properties}<p:nvPr>{role}</p:nvPr></p:nvSpPr>"
    return f"<p:{tag}>{names}<p:txBody>{lines}</p:txBody></p:{tag}>"


def frame(content):
    return f"<p:graphicFrame><a:graphic><a:graphicData>{content}</a:graphicData></a:graphic></p:graphicFrame>"


def blocks_of(shapes, **parts):
    return [block.markdown for block in read(powerpoint(shapes, **parts)).blocks]


def test_a_placeholder_has_its_numbers_from_the_layout_and_its_bullets_from_the_master():
    body, deeper = '<p:ph idx="1"/>', '<a:pPr lvl="1"/>'
    numbers = (
        '<a:lstStyle><a:lvl1pPr><a:buAutoNum type="romanUcPeriod" startAt="3"/></a:lvl1pPr></a:lstStyle>'
    )
    bullets = '<a:lvl2pPr><a:buChar char="•"/><a:defRPr strike="sngStrike"/></a:lvl2pPr>'
    lines = line("a") + line("b", deeper) + line("c") + line("d", "<a:pPr><a:buNone/></a:pPr>") + line("e")

    blocks = blocks_of(
        shape(lines, body),
        slideLayout=tree(shape(numbers + line("Click to add text"), body)),
        slideMaster=tree(shape(line("Confidential")))
        + f"<p:txStyles><p:bodyStyle>{bullets}</p:bodyStyle></p:txStyles>",
    )

    assert blocks == ["III. a\n  - ~~b~~\nIV. c\nd\nIII. e", "Confidential"]


SHAPES = {
    "[Hidden: Answer]": shape(line("Answer"), properties='<p:cNvPr hidden="1"/>'),
    "Go\n\n<https://example.org/>": shape(
        line("Go"), properties='<p:cNvPr><a:hlinkClick r:id="link"/></p:cNvPr>'
    ),
    "[Footer: Acme]": shape(line("Acme"), '<p:ph type="ftr"/>') + shape(line(1), '<p:ph type="sldNum"/>'),
    "5 μm": shape('<a:p><a:r><a:rPr><a:sym typeface="Symbol"/></a:rPr><a:t>5 \uf06dm</a:t></a:r></a:p>'),
    "- ☑ Done": shape(line("Done", '<a:pPr><a:buFont typeface="Wingdings"/><a:buChar char="þ"/></a:pPr>')),
    "[A film or sound]": shape(role="<a:videoFile/>", tag="pic"),
    "[An embedded file: Package]": frame('<p:oleObj progId="Package"/>'),
    "[A drawing]": shape(tag="cxnSp") + shape(),
}


@pytest.mark.parametrize("shown", SHAPES)
def test_a_shape_reads_as_powerpoint_shows_it(shown):
    assert text_of(powerpoint(SHAPES[shown])) == f"[Slide 1]\n{shown}"


def test_a_diagram_keeps_its_order_and_who_is_under_whom():
    points = "".join(f'<pt modelId="{name}"><t>{line(name)}</t></pt>' for name in ("Cy", "Bo", "Ann"))
    link = '<cxn srcId="{}" destId="{}" srcOrd="{}"/>'.format
    links = link("Ann", "Cy", 1) + link("Ann", "Bo", 0) + link("0", "Ann", 0) + link("Cy", "Ann", 0)
    data = f'<ptLst>{points}<pt modelId="0" type="doc"/></ptLst><cxnLst>{links}</cxnLst>'

    content = read(powerpoint(frame('<relIds r:dm="diagramData"/>'), diagramData=data))

    assert [block.markdown for block in content.blocks] == ["[A drawing]", "- Ann", "  - Bo", "  - Cy"]
    assert content.left_out == {Omission.DRAWING: 1}


def test_a_chart_gives_dates_and_percentages_and_keeps_its_gaps():
    days = '<formatCode>m/d/yyyy</formatCode><pt idx="0"><v>45366</v></pt><pt idx="1"><v>45367</v></pt>'
    shares = '<formatCode>0%</formatCode><pt idx="1"><v>0.07</v></pt>'
    series = f"<ser><tx><v>Share</v></tx><cat>{days}</cat><val>{shares}</val></ser>"

    _, table = blocks_of(frame('<chart r:id="chart"/>'), chart=series)

    assert table.splitlines() == ["|  | Share |", "|---|---|", "| 2024-03-15 |  |", "| 2024-03-16 | 7% |"]


def test_a_comment_is_followed_by_its_replies():
    reply = f'<replyLst><reply authorId="b"><txBody>{line("Yes")}</txBody></reply></replyLst>'
    comment = f'<cm authorId="a">{reply}<txBody>{line("Sure?")}</txBody></cm>'

    blocks = blocks_of("", comments=comment, authors='<author id="a" name="Ann"/><author id="b" name="Bo"/>')

    assert blocks == ["[Comment by Ann: Sure?]", "[Comment by Bo: Yes]"]
