"""The order of a PDF's text, and its headings and tables."""

import pytest

from tests.extraction.pdfs import lines, pdf, rule, text
from tests.extraction.reading import read

LEFT = ["The tenant pays the rent on the", *(f"first day of month {n} and then" for n in range(5)), "stops."]
RIGHT = ["The owner mends the roof in the", *(f"last week of year {n} and then" for n in range(5)), "rests."]
TITLES = ("Date", "Details", "Paid out", "Paid in")
PAYMENTS = [("3 May", "Rent", "1,040.00", ""), ("4 May", "Refund", "", "7.50"), ("5 May", "Tea", "2.00", "")]


def blocks(*pages):
    return [block.markdown for block in read(pdf(*pages)).blocks]


def cells(table):
    return [
        tuple(cell.strip() for cell in row.split("|")[1:-1]) for row in table.splitlines() if "---" not in row
    ]


def statement(rows, y=700):
    """The titles are on the left of their columns, and the amounts on the right."""
    page = ""
    for number, row in enumerate(rows):
        lefts = (
            (50, 120, 300, 430) if row == TITLES else (50, 120, 410 - 6 * len(row[2]), 540 - 6 * len(row[3]))
        )
        page += "".join(text(x, y - 16 * number, cell) for x, cell in zip(lefts, row, strict=True))
    return page


def grid(xs, ys):
    return "".join([rule(x, ys[0], x, ys[-1]) for x in xs] + [rule(xs[0], y, xs[-1], y) for y in ys])


def test_headings_get_their_levels_from_their_sizes():
    page = text(50, 750, "Lease", size=20) + text(50, 720, "Rent", "B") + lines(50, 700, *LEFT)

    found = [(block.level, block.markdown) for block in read(pdf(page)).blocks]

    assert found == [(1, "# Lease"), (2, "## Rent"), (0, " ".join(LEFT))]


@pytest.mark.parametrize("across", [False, True])
def test_two_columns_are_read_one_after_the_other_however_they_were_written(across):
    left = [text(50, 700 - 12 * number, line) for number, line in enumerate(LEFT)]
    right = [text(260, 700 - 12 * number, line) for number, line in enumerate(RIGHT)]
    body = [line for pair in zip(left, right, strict=True) for line in pair] if across else left + right
    above, below = (
        "This runs across both of the columns of the page.",
        "And so does this, at the foot of the page.",
    )

    assert blocks(text(50, 730, above) + "".join(body) + text(50, 590, below)) == [
        above,
        " ".join(LEFT),
        " ".join(RIGHT),
        below,
    ]


def test_the_lines_of_a_list_stay_apart():
    items = ["1. Pay the rent by the first", "2. Water the plants each day"]

    assert blocks(lines(50, 700, *items)) == ["\n".join(items)]


RULINGS = {
    "none": "",
    "rows": "".join(rule(45, y, 545, y) for y in range(712, 640, -16)),
    "columns": grid([45, 115, 295, 425, 545], [712, 696, 648]),
    "all": grid([45, 115, 295, 425, 545], range(712, 640, -16)),
    "frame": grid([45, 545], [712, 648]),
}


@pytest.mark.parametrize("ruling", RULINGS)
def test_empty_cells_stay_in_their_columns(ruling):
    [table] = blocks(statement([TITLES, *PAYMENTS]) + RULINGS[ruling])

    assert cells(table) == [TITLES, *PAYMENTS]


def test_a_table_that_was_written_column_by_column_keeps_its_rows():
    rows = [(f"Card payment at shop {n}", f"{n}.00" * (n % 2), f"{n}.50" * (1 - n % 2)) for n in range(12)]
    page = "".join(
        lines(x, 700, *column) for x, column in zip((50, 300, 400), zip(*rows, strict=True), strict=True)
    )

    assert [cells(table) for table in blocks(page)] == [rows]


@pytest.mark.parametrize("rest", [[PAYMENTS[1]], [PAYMENTS[1]] * 3, [TITLES, PAYMENTS[1]]])
def test_a_table_keeps_its_columns_and_titles_on_the_next_page(rest):
    header = text(50, 770, "Town Bank") + text(500, 770, "Sheet two")

    *_, table = blocks(statement([TITLES, *PAYMENTS]) + text(290, 30, "1"), header + statement(rest))

    assert cells(table) == [TITLES, *(row for row in rest if row != TITLES)]


def test_a_wrapped_cell_stays_in_its_row():
    page = statement([TITLES, PAYMENTS[0]]) + text(120, 673, "for May") + statement(PAYMENTS[1:], 657)

    assert cells(blocks(page)[0])[1:] == [("3 May", "Rent<br>for May", "1,040.00", ""), *PAYMENTS[1:]]


def test_merged_cells_and_several_values_in_one_cell_stay_apart():
    rules = grid([50, 150, 350], [720, 700, 650]) + rule(250, 700, 250, 650) + rule(150, 670, 350, 670)
    words = text(55, 706, "Region") + text(230, 706, "People") + text(55, 672, "North")
    words += text(155, 682, "Ann") + lines(255, 688, "10", "20") + text(155, 656, "Bo")

    assert cells(blocks(rules + words)[0]) == [
        ("Region", "People", "[same cell as left]"),
        ("North", "Ann", "10<br>20"),
        ("[same cell as above]", "Bo", ""),
    ]


TURNS = {0: "1 0 0 1 0 0", 90: "0 1 -1 0 800 0", 180: "-1 0 0 -1 600 800", 270: "0 -1 1 0 0 600"}


@pytest.mark.parametrize("turn", TURNS)
def test_a_page_that_is_stored_turned_reads_like_an_upright_one(turn):
    page = text(50, 750, "10") + text(62, 754, "6", size=7) + statement([TITLES, *PAYMENTS]) + RULINGS["all"]
    size = [0, 0, 800, 600] if turn % 180 else [0, 0, 600, 800]

    turned = read(pdf(f"{TURNS[turn]} cm {page}", Rotate=turn, MediaBox=size)).blocks

    for block, upright in zip(turned, read(pdf(page)).blocks, strict=True):
        assert (block.markdown, block.box) == (upright.markdown, pytest.approx(upright.box, abs=0.001))


@pytest.mark.parametrize(("turn", "box"), [(0, (0.1, 0.46, 0.4, 0.51)), (90, (0.49, 0.1, 0.54, 0.4))])
def test_a_box_is_measured_on_the_page_as_it_is_shown(turn, box):
    page = text(110, 500, "Shown") + text(300, 100, "Cut off")

    [block] = read(pdf(page, CropBox=[100, 400, 200, 600], Rotate=turn)).blocks

    assert (block.markdown, block.box) == ("Shown", pytest.approx(box, abs=0.001))


def test_a_note_along_the_margin_and_a_watermark_stay_out_of_the_text():
    margin, slanted = "q 0 1 -1 0 30 600 cm", "q 0.7 0.7 -0.7 0.7 60 620 cm"
    page = (
        lines(50, 700, *LEFT)
        + f"{margin} {text(0, 0, 'Copy 12 of 30')} Q {slanted} {text(0, 0, 'NOT FINAL', size=30)} Q"
    )

    assert blocks(page) == [" ".join(LEFT), "Copy 12 of 30", "NOT FINAL"]


def test_a_row_with_long_cells_is_not_taken_for_two_columns_of_text():
    page = lines(50, 700, *LEFT[:3]) + lines(250, 700, *RIGHT[:3]) + text(520, 700, "7.50")
    titles = text(50, 720, "Work") + text(250, 720, "Terms") + text(450, 720, "Out") + text(520, 720, "In")

    [table] = blocks(titles + page)

    assert cells(table)[1:] == [("<br>".join(LEFT[:3]), "<br>".join(RIGHT[:3]), "", "7.50")]


@pytest.mark.parametrize("step", [14, 24])
@pytest.mark.parametrize("share", [0, 0.5, 1], ids=["left", "centred", "right"])
@pytest.mark.parametrize(
    "spans",
    [(("H1", "H2"), ("H1", "H2")), (("Q1", "Q2", "Q3"),) * 2, (("Q1", "Q2", "Q3", "Q4"), ("H1", "H2"))],
)
def test_a_title_without_borders_spans_its_columns(spans, share, step):
    names = ("Item", *spans[0], *spans[1])
    rows = [names, *((label, *map(str, range(11, 10 + len(names)))) for label in ("Rent", "Fuel"))]
    page = "".join(
        text(50 + 60 * x, 700 - step * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)
    )
    titles = [""]
    for year, span in zip(("2031", "2032"), spans, strict=True):
        page += text(50 + 60 * len(titles) + share * (60 * len(span) - 72), 700 + step, year)
        titles += [year, *["[same cell as left]"] * (len(span) - 1)]

    assert [cells(table) for table in blocks(page)] == [[tuple(titles), *rows]]


def test_titles_of_two_lines_span_nothing():
    rows = [
        ("", "", "Opening", "", "Closing"),
        ("No", "Name", "Sum", "Paid", "Sum"),
        ("A", "Bo", "9", "2", "7"),
    ]
    page = "".join(lines(50 + 80 * x, 700, *column) for x, column in enumerate(zip(*rows, strict=True)))

    assert [cells(table) for table in blocks(page)] == [rows]


@pytest.mark.parametrize(
    ("before", "after", "amount"),
    [("-$", "", "-$ 42.50"), ("-", "", "-42.50"), ("(", ")", "(42.50)"), ("$ (", ")", "$ (42.50)")],
)
def test_a_sign_at_the_edge_of_its_cell_stays_with_its_number(before, after, amount):
    page = lines(50, 700, "Item", "Fee", "Refund") + lines(220, 700, "Total", "10.00", "42.50")

    [table] = blocks(page + text(150, 676, before) + text(262, 676, after))

    assert cells(table) == [("Item", "Total"), ("Fee", "10.00"), ("Refund", amount)]


@pytest.mark.parametrize("column", [("Out", "-", ""), ("-", "-", "-"), ("7", "-", "")])
def test_a_dash_for_nothing_is_no_minus_sign(column):
    columns = [("Fee", "Tax", "Tip"), column, ("1", "2", "3")]

    [table] = blocks("".join(lines(50 + 80 * x, 700, *each) for x, each in enumerate(columns)))

    assert cells(table) == list(zip(*columns, strict=True))


def test_clauses_with_hanging_numbers_are_a_list():
    page = lines(50, 700, "3.", "3.1", "", "", "3.2", "Qty") + text(130, 664, "on signing;")
    page += lines(90, 700, "Rent", "The tenant pays the rent and", "a deposit:", "(a)", "No pets.", "2")

    assert "\n".join(blocks(page + text(150, 640, "150"))).splitlines() == [
        "3. Rent",
        "3.1 The tenant pays the rent and a deposit:",
        "(a) on signing;",
        "3.2 No pets.",
        "Qty 2\t150",
    ]


def test_cells_that_nearly_touch_in_every_row_part_under_their_titles():
    page = text(50, 700, "No") + text(92, 700, "Due") + text(130, 700, "A B")
    page += (
        lines(50, 688, "Shop 10.00", "Farm 20.00") + lines(130, 688, "1", "2") + lines(160, 700, "", "3", "4")
    )

    assert [row[:2] for row in cells(blocks(page)[0])] == [
        ("No", "Due"),
        ("Shop", "10.00"),
        ("Farm", "20.00"),
    ]
