"""What only OpenDocument files have. test_office.py has the rest."""

import pytest

from tests.extraction.packages import opendocument
from tests.extraction.reading import text_of

STYLES = (
    '<style name="Up" family="text"><text-properties text-position="33% 58%"/></style>'
    '<style name="Child" family="text" parent-style-name="Up"/>'
    '<style name="Level" family="text"><text-properties text-position="0% 100%"/></style>'
    '<list-style name="L"><list-level-style-number level="1" num-format="1" num-suffix="."/>'
    '<list-level-style-number level="2" num-format="a" num-list-format="%1%(%2%)"/></list-style>'
)
ITEM = "<list-item><p>x</p></list-item>"
BODIES = {
    "10^(6)0": '<p>10<span style-name="Child">6<span style-name="Level">0</span></span></p>',
    "a b  c\td\ne": '<p>a\n  b<s c="2"/>c<tab/>d<line-break/>e</p>',
    "[Hidden: Old terms]": '<section display="none"><p>Old terms</p></section>',
    "☒ Pets": (
        '<forms><checkbox id="c" label="Pets" current-state="checked"/></forms><p><control control="c"/></p>'
    ),
    "No": (
        '<p><fieldmark><param name="Dropdown_ListEntry" value="Yes"/>'
        '<param name="Dropdown_ListEntry" value="No"/><param name="Dropdown_Selected" value="1"/>'
        "</fieldmark></p>"
    ),
    "1. x\n\n1. x\n\n  1(a) x\n\n2. x": (
        f'<list id="a" style-name="L">{ITEM}</list>'
        f'<list style-name="L">{ITEM}<list-item><list>{ITEM}</list></list-item></list>'
        f'<list continue-list="a" style-name="L">{ITEM}</list>'
    ),
    "Plain\n\n7. x\n\nMore": (
        '<list style-name="L"><list-header><p>Plain</p></list-header>'
        '<list-item start-value="7"><p>x</p><p>More</p></list-item></list>'
    ),
    "|  |  | 5 |\n|---|---|---|": (
        '<table><table-row><table-cell number-columns-repeated="2"/>'
        "<table-cell><p>5</p></table-cell></table-row></table>"
    ),
    "Pay 6": (
        '<tracked-changes><changed-region id="d"><deletion/></changed-region></tracked-changes>'
        '<p>Pay <change-start change-id="d"/><span>5</span><tab/><change-end change-id="d"/>6</p>'
    ),
    "[Hidden: Draft]": '<p><hidden-paragraph is-hidden="true"/>Draft</p>',
    "[A film or sound]": "<p><frame><plugin/><image/></frame></p>",
    "[An embedded file]": "<p><frame><object-ole/><image/></frame></p>",
}


@pytest.mark.parametrize("shown", BODIES)
def test_a_text_reads_as_libreoffice_shows_it(shown):
    assert text_of(opendocument(BODIES[shown], STYLES)) == shown


def test_only_the_headers_of_pages_in_use_are_given():
    master = '<master-page name="{0}" next-style-name="{1}"><header><p>{0}</p></header></master-page>'.format
    masters = master("Envelope", "") + master("Standard", "Later") + master("Later", "Later")

    assert (
        text_of(opendocument("<p>Hi</p>", masters=masters)) == "[Header: Standard]\n\n[Header: Later]\n\nHi"
    )


def test_a_drawing_is_read_by_page():
    pages = (
        "<page><custom-shape><p>Start</p></custom-shape><connector/><line/></page><page><rect>"
        "<p>End</p></rect></page>"
    )

    assert text_of(opendocument(pages, kind="drawing")) == "[Page 1]\nStart\n\n[A drawing]\n\n[Page 2]\nEnd"


def test_a_chart_gives_the_days_of_a_date_axis_as_dates():
    styles = '<date-style name="N"/><style name="axis" data-style-name="N"/>'
    row = '<table-row><table-cell value="45366"/><table-cell value="7"><p>7</p></table-cell></table-row>'
    chart = f'<chart><axis dimension="x" style-name="axis"/><table>{row}</table></chart>'
    frame = (
        f"<frame><object><document>{styles}<body><chart>{chart}</chart></body></document></object></frame>"
    )

    assert "| 2024-03-15 | 7 |" in text_of(opendocument(frame))


@pytest.mark.parametrize(
    ("series", "numeral"),
    [('"a"', "ab"), ('"a" num-letter-sync="true"', "bb"), ('"а, б, .., аа, аб, ... (sr)"', "28")],
)
def test_a_late_item_has_the_right_number(series, numeral):
    style = f'<list-style name="L"><list-level-style-number level="1" num-format={series}/></list-style>'
    body = '<list style-name="L"><list-item start-value="28"><p>x</p></list-item></list>'

    assert text_of(opendocument(body, style)) == f"{numeral} x"
