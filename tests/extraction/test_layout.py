from dataclasses import replace

import msgspec

from extraction import layout
from extraction.content import Block, Box, Origin, Place

PAGE, SHEET = Place("page", 1), Place("sheet", 2, 'Q1 "]\nplan', hidden=True)
BLOCKS = [
    Block("# Lease", PAGE, Box(0.1, 0.1, 0.5, 0.2), level=1),
    Block("## Rent 🙂", PAGE, level=2),
    Block("950 euros", PAGE, origin=Origin.RECOGNISED),
    Block("## Pets", PAGE, level=2),
    Block("| a | b |", SHEET),
]


def test_the_text_names_each_place_and_marks_what_was_recognised():
    assert layout.lay_out(BLOCKS)[0].split("\n\n") == [
        "[Page 1]\n# Lease",
        "## Rent 🙂",
        f"{layout.RECOGNISED}\n950 euros\n{layout.RECOGNISED_END}",
        "## Pets",
        '[Sheet "Q1 \\"]\\nplan", hidden]\n| a | b |',
    ]


def test_stored_blocks_come_back_with_their_headings_and_the_outline_holds_no_words():
    text, outline = layout.lay_out(BLOCKS)
    stored = msgspec.json.encode(outline)

    blocks = list(layout.blocks_of(text, msgspec.json.decode(stored, type=list[layout.Section])))

    assert [replace(block, headings=()) for block in blocks] == BLOCKS
    assert [block.headings for block in blocks[1:]] == [
        ("Lease",),
        ("Lease", "Rent 🙂"),
        ("Lease",),
        ("Lease", "Pets"),
    ]
    assert (b"plan" in stored, b"Lease" in stored) == (False, False)
