# ruff: noqa: E501, RUF001
"""Draws A4 pages at 200 dpi, and spoils them as a cheap scanner does. It needs the Liberation and Noto fonts."""

import io
import random
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

A4, MARGIN, SIZE, LEADING = (1654, 2339), 150, 29, 42  # type of 10.5 points
SERIF, SANS, CJK = "LiberationSerif-Regular.ttf", "LiberationSans-Regular.ttf", "NotoSansCJK-Regular.ttc"

ENGLISH = (
    "The tenant of flat {n} shall pay £{a}.{c} by the first of each month, and keep the garden in order."
)
LATIN = {
    "German": "Für die Größe von {n} Räumen in der Müllerstraße überweist Jörg Weiß {a},{c} € an das Ärztehaus.",
    "French": "L'élève a reçu à Noël {n} œuvres, dont la fenêtre a coûté {a},{c} € ; où est le maître, déjà âgé ?",
    "Polish": "Właściciel mieszkania {n} zapłacił {a},{c} zł za książkę, którą wziął z półki późną jesienią.",
    "Prices": "Item {n}: €{n}.{a},{c} or £{n},{a}.{c} or ${a}.{c}, less {c}% = -{a}.{c} (ref. 10{c}-0{n}).",
}
CHINESE = "承租人应于每月{n}日前支付租金{a}.{c}元，并保持房屋及其附属设施完好。"
OTHER_SCRIPTS = {
    "Russian": (
        "Арендатор квартиры {n} обязан платить {a},{c} рублей в месяц и содержать сад в порядке.",
        SERIF,
    ),
    "Arabic": ("يدفع المستأجر مبلغ {a} دينارا في اليوم الأول من كل شهر ويحافظ على الحديقة", "DejaVuSans.ttf"),
    "Hebrew": ("השוכר ישלם {a} שקלים בראשון לכל חודש וישמור על הגינה במצב טוב", "DejaVuSans.ttf"),
    "Korean": ("임차인은 매월 {n}일까지 월세 {a}만 원을 지급하고 정원을 관리해야 합니다.", CJK),
}


class Page(NamedTuple):
    name: str
    image: Image.Image
    text: str  # in reading order
    rows: tuple[tuple[str, ...], ...] = ()  # of its table


def pages() -> Iterator[Page]:
    english = prose("English", ENGLISH)
    yield english
    yield from (prose(name, sentence) for name, sentence in LATIN.items())
    yield prose("Chinese", CHINESE, CJK, width=44)
    yield english._replace(name="English at 100 dpi", image=english.image.reduce(2))
    yield turned(english, 4)
    yield turned(english, 90)
    yield turned(english, 180)
    yield prose("Two columns", ENGLISH, width=48, columns=2)
    yield statement()
    yield turned(statement(), -3)
    yield photographed(statement())


def pages_in_other_scripts() -> Iterator[Page]:
    return (prose(name, sentence, font, width=56) for name, (sentence, font) in OTHER_SCRIPTS.items())


def prose(name: str, sentence: str, font: str = SERIF, width: int = 100, columns: int = 1) -> Page:
    chance, lines = random.Random(name), []
    while len(lines) < 40 * columns:
        paragraph = " ".join(sentence.format(**_numbers(chance)) for _ in range(4))
        lines += [*textwrap.wrap(paragraph, width), ""]
    lines = lines[: 40 * columns]
    image = Image.new("L", A4, "white")
    pen, face = ImageDraw.Draw(image), ImageFont.truetype(font, SIZE)
    for number, line in enumerate(lines):
        column, row = divmod(number, 40)
        pen.text((MARGIN + 700 * column, MARGIN + LEADING * row), line, font=face)
    return Page(name, spoiled(image), "\n".join(lines))


def statement() -> Page:
    chance = random.Random(1)
    rows = [("Date", "Details", "Paid out", "Paid in", "Balance")]
    for day in range(1, 31):
        amount, balance = (f"{chance.randrange(100, 300_000) / 100:,.2f}" for _ in range(2))
        paid = chance.choice([(amount, ""), ("", amount)])
        rows.append(
            (f"{day} May", f"Transfer ref {chance.randrange(1000)}", *paid, balance if day % 3 else "")
        )
    image = Image.new("L", A4, "white")
    pen, face = ImageDraw.Draw(image), ImageFont.truetype(SANS, SIZE)
    for number, row in enumerate(rows):
        for cell, x, anchor in zip(
            row, (150, 350, 1000, 1250, 1500), ("la", "la", "ra", "ra", "ra"), strict=True
        ):
            pen.text((x, MARGIN + 50 * number), cell, font=face, anchor=anchor)
    return Page("Bank statement", spoiled(image), "\n".join(map(" ".join, rows)), tuple(rows))


def turned(page: Page, degrees: int) -> Page:
    image = page.image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=235)
    return page._replace(name=f"{page.name}, turned by {abs(degrees)}°", image=image)


def photographed(page: Page) -> Page:
    slant = (1.12, 0.06, -100, 0.05, 1.12, -40, 0.00005, 0.00004)
    image = page.image.transform(
        A4, Image.Transform.PERSPECTIVE, slant, Image.Resampling.BICUBIC, fillcolor=90
    )
    return page._replace(name=f"{page.name}, photographed at an angle", image=image)


def spoiled(image: Image.Image) -> Image.Image:
    """Blurred, grey, grainy and compressed."""
    levels = np.asarray(image.filter(ImageFilter.GaussianBlur(0.9))) * 0.8 + 30
    levels += np.random.default_rng(1).normal(0, 10, levels.shape)
    Image.fromarray(levels.clip(0, 255).astype(np.uint8)).save(saved := io.BytesIO(), "JPEG", quality=40)
    return Image.open(saved)


def _numbers(chance: random.Random) -> dict[str, int]:
    return {"n": chance.randrange(1, 29), "a": chance.randrange(100, 1000), "c": chance.randrange(10, 100)}
