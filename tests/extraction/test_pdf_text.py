"""What a PDF's characters mean, and what is drawn or written on them."""

import pytest

from extraction.content import Omission
from tests.extraction.pdfs import annotation, lines, pdf, rule, text
from tests.extraction.reading import read


def markdown(*pages, **options):
    return "\n\n".join(block.markdown for block in read(pdf(*pages, **options)).blocks)


def fraction(x, over, under):
    return text(x, 705, over, size=7) + rule(x, 703, x + 4.2, 703) + text(x, 696, under, size=7)


BOX = "50 699 9 9 re S\n"
LINES = {
    "ANNUAL REPORT 2024": "".join(
        text(50 + 9 * at, 700, each) for at, each in enumerate("ANNUAL REPORT 2024") if each != " "
    ),
    "Pick a c b d or 1 2 3": "".join(
        text(50 + 6 * at, 700, each) for at, each in enumerate("Pick a c b d or 1 2 3") if each != " "
    ),
    "Name as in passport": text(50, 700, "Name", size=18) + text(98, 697, "as in passport"),
    "10^(6) drops": text(50, 700, "10") + text(62, 704, "6", size=7) + text(72, 700, "drops"),
    "250^(1) euros": text(50, 700, "250  euros") + text(68, 704, "1", size=7),
    "10^(6)": "BT /C 10 Tf 50 700 Td (10) Tj 4 Ts (6) Tj ET",
    "H_(2)O": text(50, 700, "H") + text(56, 698, "2", size=7) + text(60.2, 700, "O"),
    r"Add 3$\frac{1}{2}$ cups": text(50, 700, "Add 3") + fraction(80.5, "1", "2") + text(91, 700, "cups"),
    r"$\frac{1}{2}$": fraction(50, "1", "2"),
    "Rent ~~900~~950": text(50, 700, "Rent 900950") + rule(80, 703, 98, 703),
    "Cats ~~are not~~ for sale": text(50, 700, "Cats are not for sale") + "80 702.5 42 0.6 re f",
    "Underlined 900": text(50, 700, "Underlined 900") + rule(50, 698.5, 134, 698.5),
    "size_t": text(50, 700, "size") + rule(74.5, 700, 78, 700) + text(78.3, 700, "t"),
    "50 µg": text(50, 700, "50") + text(68, 700, "m", "S") + text(73.8, 700, "g"),
    "−20°": text(50, 700, "-20\xb0", "S"),
    "✔ Paid": text(50, 700, "4", "Z") + text(64, 700, "Paid"),
    "☑ Yes ☐ No": text(50, 700, "\xfe", "W")
    + text(62, 700, "Yes")
    + text(86, 700, "\xa8", "W")
    + text(98, 700, "No"),
    "☐ Yes": BOX + text(64, 700, "Yes"),
    "☒ Yes": BOX + rule(50, 699, 59, 708) + rule(50, 708, 59, 699) + text(64, 700, "Yes"),
    "☒ No": BOX + text(51.5, 700, "X") + text(64, 700, "No"),
    "Total 1100": text(50, 700, "Total 1100") + text(50.3, 700, "Total 1100"),
    "Sum 1100": "".join(
        text(50 + 6 * at + shift, 700, each) for shift in (0, 0.4) for at, each in enumerate("Sum 1100")
    ),
    "file offer": text(50, 700, ["ﬁ", *"le o", "ff", *"er"], "U"),
    "Müller": text(50, 700, "M") + text(56, 700, "\xc8") + text(56, 700, "uller"),
    "12\t500": "BT /C 10 Tf 50 700 Td [(12) -9000 (500)] TJ ET",
    "Terms … 12": text(50, 700, "Terms............12"),
    # From left to right, as they are on the page
    "מחיר 1,340.50 שקל (USB 3), 15%.": text(50, 700, ".15% ,(USB 3) לקש 1,340.50 ריחמ", "U"),
    "سعر ٢٥١ ريال": text(50, 700, "لاير ٢٥١ رعس", "U"),
    "سعر 50% لا": text(50, 700, "ﻻ %50 رعﺳ", "U"),
    "said שלום עולם before": text(50, 700, "said םלוע םולש before", "U"),
}


@pytest.mark.parametrize("expected", LINES)
def test_a_line_keeps_its_meaning(expected):
    assert markdown(LINES[expected]) == expected


def test_an_underlined_amount_above_a_total_is_no_fraction():
    page = text(50, 700, "Milk  100") + rule(86, 698, 104, 698) + text(50, 688, "Total 105")

    assert "frac" not in markdown(page)


@pytest.mark.parametrize(
    ("end", "start", "expected"),
    [
        ("pay-", "ment", "payment"),
        ("well-", "known", "well-known"),
        ("1200-", "1300", "1200-1300"),
        ("AB-", "12", "AB-12"),
        ("x7f-", "abc", "x7f-abc"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_goes_only_from_a_word(end, start, expected):
    page = lines(50, 700, f"A payment is well known as {end}", f"{start} here.")

    assert markdown(page) == f"A payment is well known as {expected} here."


def field(kind, name, **entries):
    return annotation("Widget", [140, 696, 152, 710], FT=f"/{kind}", T=name, **entries)


WORD = [74, 697, 92, 709]
STATES = {"N": {"Yes": {}, "Off": {}}}
ANNOTATIONS = {
    "Pay [900](https://example.org/a) today": annotation(
        "Link", WORD, A={"S": "/URI", "URI": "https://example.org/a"}
    ),
    "Pay ~~900~~ today": annotation("StrikeOut", WORD, QuadPoints=[74, 709, 92, 709, 74, 697, 92, 697]),
    "Pay 900 today\n\n[Highlighted: 900] [Comment by Ann: Too low?]": annotation(
        "Highlight", WORD, T="Ann", Contents="Too low?"
    ),
    "Pay 900 today\n\n[Note: By Friday]": annotation("Text", [300, 690, 320, 710], Contents="By Friday"),
    "Pay 900 today\n\n[Stamp: Paid]": annotation("Stamp", [300, 650, 400, 700], Contents="Paid"),
    "Pay 900 today [Typed on the page: or 480]": annotation(
        "FreeText", [140, 696, 240, 710], Contents="or 480"
    ),
    "Pay 900 today [surname: Lovelace]": field("Tx", "surname", V="Lovelace"),
    "Pay 900 today [Currency: Euro]": field(
        "Ch", "c", TU="Currency", V="e", Opt=[["d", "Dollar"], ["e", "Euro"]]
    ),
    "Pay 900 today ☒": field("Btn", "agreed", V="/Yes", AS="/Yes", AP=STATES),
    "Pay 900 today ☐": field("Btn", "agreed", V="/Off", AS="/Off", AP=STATES),
    "Pay 900 today": annotation("Text", WORD, Contents="Hidden", F=2),
}


@pytest.mark.parametrize("expected", ANNOTATIONS)
def test_what_was_added_to_a_page_is_read_in_its_place(expected):
    assert markdown(text(50, 700, "Pay 900 today"), annotations=[ANNOTATIONS[expected]]) == expected


def test_a_character_without_a_meaning_is_marked_and_counted():
    content = read(pdf(text(50, 700, "It costs") + text(104, 700, "\uf0fe", "U") + text(110, 700, "5")))

    assert (content.blocks[0].markdown, content.left_out) == ("It costs \ufffd5", {Omission.SYMBOL: 1})
