"""Text boxes keep what belongs together, in whatever order they were drawn."""

import pytest

from tests.extraction.packages import opendocument, powerpoint, tree
from tests.extraction.reading import text_of


def transform(x, y, width, height, more=""):
    return f'<xfrm><off x="{x}" y="{y}"/><ext cx="{width}" cy="{height}"/>{more}</xfrm>'


def pptx_box(text, *box):
    return f"<sp><spPr>{transform(*box)}</spPr><txBody><p><r><t>{text}</t></r></p></txBody></sp>"


def odp_box(text, x, y, width, height):
    box = f'x="{x}mm" y="{y / 10}cm" width="{width}mm" height="{height}mm"'
    return f"<frame {box}><text-box><p>{text}</p></text-box></frame>"


LABELS = [("In", 0, 20, 50, 10), ("Out", 60, 20, 50, 10), ("Net", 120, 20, 50, 10)]
FIGURES = [("90", 0, 29, 20, 10), ("70", 60, 28, 20, 10), ("20", 120, 31, 20, 10)]
TABLE = "| In | Out | Net |\n|---|---|---|\n| 90 | 70 | 20 |"
SLIDES = {
    TABLE: LABELS + FIGURES[::-1],
    f"Sales\n\n{TABLE}\n\nSource": [("Source", 0, 90, 40, 5), *FIGURES, *LABELS, ("Sales", 0, 0, 40, 10)],
    f"Card\n\n{TABLE}": [*LABELS, *FIGURES, ("Card", 0, 0, 200, 100)],
    f"Side\n\n{TABLE}": [*LABELS, *FIGURES, ("Side", -60, 0, 50, 100)],
    "| In | Out | Net |\n|---|---|---|\n|  | 70 |  |": [*LABELS, FIGURES[1]],
    "In\n\n90\n\nOut\n\n70": [
        (text, 0, y, 50, 10) for text, y in [("In", 0), ("Out", 30), ("90", 10), ("70", 40)]
    ],
}


@pytest.mark.parametrize("shown", SLIDES)
def test_a_figure_stays_with_its_label(shown):
    pptx, odp = ("".join(write(*box) for box in SLIDES[shown]) for write in (pptx_box, odp_box))

    assert text_of(powerpoint(pptx)) == f"[Slide 1]\n{shown}"
    assert text_of(opendocument(f"<page><g>{odp}</g></page>", kind="presentation")) == f"[Slide 1]\n{shown}"


def test_a_box_has_its_place_from_its_layout_or_its_group():
    placeholder = '<sp><nvSpPr><nvPr><ph idx="{}"/></nvPr></nvSpPr>{}</sp>'.format
    layout = "".join(placeholder(text, f"<spPr>{transform(*box)}</spPr>") for text, *box in LABELS)
    labels = "".join(
        placeholder(text, f"<txBody><p><r><t>{text}</t></r></p></txBody>") for text, *_ in LABELS
    )
    scaled = transform(0, 30, 180, 10, '<chOff x="500" y="0"/><chExt cx="18" cy="1"/>')
    figures = "".join(pptx_box(text, 500 + x // 10, 0, 5, 1) for text, x, *_ in FIGURES)

    data = powerpoint(
        f"<grpSp><grpSpPr>{scaled}</grpSpPr>{figures}</grpSp>{labels}", slideLayout=tree(layout)
    )

    assert text_of(data) == f"[Slide 1]\n{TABLE}"


def test_tables_side_by_side_each_follow_their_caption():
    cells = "<tbl><tr><tc><txBody><p><r><t>{}</t></r></p></txBody></tc></tr></tbl>".format
    frame = "<graphicFrame>{}<graphic><graphicData>{}</graphicData></graphic></graphicFrame>".format
    captions = "".join(pptx_box(*box) for box in LABELS[:2])
    tables = "".join(frame(transform(*box), cells(text)) for text, *box in FIGURES[:2])

    assert text_of(powerpoint(captions + tables)).endswith("In\n\n| 90 |\n|---|\n\nOut\n\n| 70 |\n|---|")
