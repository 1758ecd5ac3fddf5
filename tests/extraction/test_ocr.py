import io
import random
import re

import pytest
from matplotlib import cbook, font_manager
from PIL import Image, ImageDraw, ImageFont

from extraction import notation, ocr
from extraction.content import Box, Origin, Place, scan
from extraction.pictures import embedded_scan

FONT = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 20)
PRICE = "Jörg Weiß zahlt 1.204,50 € für März."


def drawn(texts, size=(480, 120), paper="white", ink="black"):
    image = Image.new("RGB", size, paper)
    for position, text in texts.items():
        ImageDraw.Draw(image).text(position, text, ink, FONT)
    return image


def text_in(image):
    return "\n\n".join(block.markdown for block in ocr.recognise(scan(lambda: image)))


@pytest.mark.parametrize("degrees", [0, 5, 90, 180, 265])
def test_text_is_read_in_order_whichever_way_up_it_lies(degrees):
    image = drawn({(20, 20): PRICE, (20, 48): "The fee is £9.99 a month."})

    turned = image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")

    assert text_in(turned).split() == f"{PRICE} The fee is £9.99 a month.".split()


def test_light_text_on_a_dark_screen_is_read():
    assert text_in(drawn({(20, 20): PRICE}, paper="#202028", ink="#ccc")) == PRICE


@pytest.mark.parametrize("number", ["69", "1001", "906"])
def test_a_lone_number_is_not_read_upside_down(number):
    assert text_in(drawn({(20, 20): number}, (120, 60))) == number


@pytest.mark.parametrize(("degrees", "left", "top"), [(0, 0.5, 0.2), (180, 0.8, 0.4)])
def test_recognised_text_has_the_scans_place_and_lies_where_it_is_on_the_page(degrees, left, top):
    image = drawn({(4, 2): "Total due 45"}, (320, 120)).rotate(degrees)

    [block] = ocr.recognise(scan(lambda: image, Place("page", 3), Box(0.5, 0.2, 1, 0.45)))

    assert (block.place, block.origin) == (Place("page", 3), Origin.RECOGNISED)
    assert block.box == pytest.approx((left, top, left + 0.2, top + 0.05), abs=0.025)


def test_each_line_of_a_tall_screenshot_is_read_once():
    lines = {(10, y): f"Row {y}" for y in (5, 655, 1325, 1970)}  # two of them where tiles meet

    assert text_in(drawn(lines, (128, 2000))).split() == " ".join(lines.values()).split()


@pytest.mark.parametrize(
    "foreign", ["Арендатор платит 896,76 рублей в месяц", "השוכר ישלם 407 שקלים בראשון לכל חודש"]
)
def test_a_script_that_the_model_lacks_is_called_unreadable(foreign):
    assert text_in(drawn({(10, 20): foreign})) == "[Unreadable text]"
    assert (
        text_in(drawn({(10, 20): foreign, (10, 80): PRICE})).split() == f"[Unreadable text] {PRICE}".split()
    )


@pytest.mark.parametrize("degrees", [0, 180])
def test_numbers_beside_unreadable_text_are_read_the_right_way_up(degrees):
    labels = {(10, 10 + 32 * y): "Оплата аренды квартиры за май" for y in range(3)}
    amounts = {(400, 10 + 32 * y): f"{y + 1}16.90" for y in range(3)}

    text = text_in(drawn(labels | amounts).rotate(degrees))

    assert re.findall(r"[\d.]+", text) == list(amounts.values())


STATEMENT = [
    ("Date", "Paid out", "Paid in", "Balance"),
    *((f"{day} May", *[("40.00", ""), ("", "75.00")][day % 2], f"{day}15.50") for day in range(1, 9)),
]


def as_table(rows):
    return "\n".join(notation.table(rows))


@pytest.mark.parametrize(
    "slant",
    [
        (1, 0, 0, 0, 1, 0, 0, 0),
        (1, 0.05, -10, -0.05, 1, 10, 0, 0),
        (1.1, 0.04, -10, 0.05, 1.1, -10, 0.0003, 0),
    ],
    ids=["straight", "skewed", "photographed at an angle"],
)
def test_amounts_stay_in_their_rows_and_columns(slant):
    cells = {
        (30 + 150 * x, 30 + 28 * y): cell for y, row in enumerate(STATEMENT) for x, cell in enumerate(row)
    }
    image = drawn(cells, (660, 330))

    image = image.transform(image.size, Image.Transform.PERSPECTIVE, slant, Image.BICUBIC, fillcolor="white")

    assert text_in(image) == as_table(STATEMENT)


def test_numbers_in_narrow_ruled_cells_stay_apart():
    rows = [("Qty", "Unit", "Sum"), ("1200", "5000", "1140"), ("3411", "", "7"), ("1", "2250", "9811")]
    cells = {(20 + 58 * x, 20 + 26 * y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
    image = drawn(cells, (220, 140))
    for x, y in cells:
        ImageDraw.Draw(image).rectangle((x - 3, y - 2, x + 55, y + 24), outline="black")

    assert text_in(image) == as_table(rows)


def test_two_columns_are_read_one_after_the_other():
    lines = [f"and so line {number} runs on and on" for number in range(10, 22)]
    cells = {(10 + 330 * (at // 6), 10 + 26 * (at % 6)): line for at, line in enumerate(lines)}

    assert text_in(drawn(cells, (660, 180))).split() == " ".join(lines).split()


def test_a_struck_price_and_a_footnotes_mark_change_no_number():
    image = drawn({(20, 20): "The rent is 900 950 and the fee is 250   euros"}, (520, 60))
    pen, x = ImageDraw.Draw(image), lambda text: 20 + FONT.getlength(text)
    pen.line((x("The rent is "), 32, x("The rent is 900"), 32), "black")
    pen.text((x("The rent is 900 950 and the fee is 250"), 18), "2", "black", FONT.font_variant(size=14))

    text = without_doubts(text_in(image))

    assert text == "The rent is ~~900~~ 950 and the fee is 250^(2) euros"


def test_a_blotted_number_is_marked():
    image = drawn({(20, 20): "Please pay the sum of 48350 euros by Friday"}, (520, 60))
    left = 20 + FONT.getlength("Please pay the sum of 48")
    ImageDraw.Draw(image).ellipse((left, 24, left + 13, 40), "black")

    assert text_in(image) == "Please pay the sum of [Unsure: 48\ufffd50] euros by Friday"


@pytest.mark.parametrize(
    "image",
    [
        Image.new("L", (1, 1)),
        Image.new("L", (3000, 2), "white"),
        Image.frombytes("L", (200, 200), random.Random(1).randbytes(200**2)),
        Image.open(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)).crop((130, 0, 400, 330)),
    ],
    ids=["dot", "rule", "noise", "portrait"],
)
def test_a_picture_without_text_gives_nothing(image):
    assert text_in(image) == ""


def test_a_picture_that_breaks_off_says_so():
    drawn({(20, 20): PRICE}).save(saved := io.BytesIO(), "PNG")

    assert [block.markdown for block in ocr.recognise(embedded_scan(saved.getvalue()[:200]))] == [ocr.DAMAGED]


def without_doubts(text):
    return re.sub(r"\[Unsure: (.*?)\]", r"\1", text)


@pytest.mark.parametrize("size", [12, 90, 200])
def test_no_piece_of_large_letters_is_read_twice(size):
    image = Image.new("L", (11 * size, 2 * size), "white")
    ImageDraw.Draw(image).text((size, size // 2), "Total 1,950 euros", font=FONT.font_variant(size=size))

    assert text_in(image) == "Total 1,950 euros"


def test_a_large_line_that_lies_where_tiles_meet_is_read_once():
    image = Image.new("L", (900, 300), "white")
    ImageDraw.Draw(image).text((60, 106), "Due on 14 March", font=FONT.font_variant(size=48))

    assert text_in(image.resize((2500, 833))) == "Due on 14 March"


def test_round_buttons_keep_their_answers():
    assert text_in(drawn({(20, 20): "Pay by  ◉ card  ○ cash"}, (300, 60))) == "Pay by ☒ card ☐ cash"


def test_tick_boxes_keep_their_answers():
    image = drawn({(20, 14): "Only one: ☐ Rent  ☑ Own", (50, 50): "Yes", (170, 50): "No"}, (320, 90))
    pen = ImageDraw.Draw(image)
    for x in (20, 140):
        pen.rectangle((x, 52, x + 20, 72), outline="black")
    pen.line((24, 62, 29, 68, 44, 48), "navy", 2)

    assert text_in(image).replace("|", "").replace("-", "").split() == [
        "Only",
        "one:",
        "☐",
        "Rent",
        "☒",
        "Own",
        "☒",
        "Yes",
        "☐",
        "No",
    ]


def test_a_browsers_tick_boxes_keep_their_answers():
    image = drawn({(50, 20): "Send by post", (220, 20): "Call me first"}, (380, 64))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((20, 22, 38, 40), 3, "royalblue")
    pen.line((24, 31, 28, 35, 35, 26), "white", 3)
    pen.rounded_rectangle((192, 22, 210, 40), 3, outline="dimgray")

    assert text_in(image) == "☒ Send by post ☐ Call me first"


def test_a_narrow_one_does_not_split_its_number():
    rows = {(20, 5 + 150 * at): f"Order {19 + at} total {1703 + 37 * at}.50" for at in range(3)}
    image = drawn({}, (800, 2000))
    for position, row in rows.items():
        ImageDraw.Draw(image).text(position, row, "black", FONT.font_variant(size=24))

    assert text_in(image).split() == " ".join(rows.values()).split()


def test_a_lone_dash_stays_in_its_cell():
    rows = [("Item", "May", "June"), ("Rent", "-", "950"), ("Gas", "40", "-"), ("Power", "-7", "12")]
    cells = {(20 + 110 * x, 14 + 32 * y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}

    assert text_in(drawn(cells, (340, 150))) == as_table(rows)


@pytest.mark.parametrize(("base", "raised"), [("About 10", "12"), ("Only 10", "-3"), ("Price 19", "99")])
def test_raised_digits_that_reach_no_higher_than_their_number_do_not_join_it(base, raised):
    image = drawn({}, (260, 70))
    pen = ImageDraw.Draw(image)
    large = FONT.font_variant(size=30)
    pen.text((20, 50), base, "black", large, anchor="ls")
    pen.text((20 + large.getlength(base), 40), raised, "black", FONT.font_variant(size=17), anchor="ls")

    assert without_doubts(text_in(image)) == f"{base}^({raised})"


@pytest.mark.parametrize(
    ("crop", "expected"),
    [((0, 0, 300, 39), r"\[Unsure: [^\]]*\]"), ((0, 0, 171, 60), r"Total due \[Unsure: 1,78[^\]]*\]")],
)
def test_what_the_edge_cuts_through_is_unsure(crop, expected):
    assert re.fullmatch(expected, text_in(drawn({(20, 20): "Total due 1,783.29 EUR"}).crop(crop)))


@pytest.mark.parametrize("foreign", ["Всего к оплате", "Người thuê phải trả mỗi tháng", "Σύνολο πληρωμής"])
def test_a_short_text_in_a_script_that_the_model_misreads_is_marked(foreign):
    assert re.fullmatch(r"\[Un(sure: |readable)[^\]]*\]", text_in(drawn({(20, 20): foreign}, (360, 60))))


def test_narrow_justified_columns_are_read_one_after_the_other():
    lines = [
        "the members",
        "asked whether",
        "more money",
        "should be given",
        "to the roads",
        "before winter",
    ] * 2
    cells = {}
    for at, line in enumerate(lines):
        x, words = 20 + 190 * (at // 6), line.split()
        gap = (168 - sum(map(FONT.getlength, words))) / (len(words) - 1)
        for word in words:
            cells[x, 10 + 26 * (at % 6)] = word
            x += FONT.getlength(word) + gap

    assert text_in(drawn(cells, (400, 180))).split() == " ".join(lines).split()
