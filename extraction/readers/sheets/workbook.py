"""What a workbook shows, whatever its format. Only cells that hold something are kept."""

from collections import defaultdict
from collections.abc import Callable

from extraction import notation
from extraction.content import Block, Omission, Place
from extraction.readers.common.flow import Flow
from extraction.readers.sheets import references
from extraction.readers.sheets.references import COLUMNS, Area

LINKED_CELLS = 1_000  # a link over more is given once


class Workbook:
    def __init__(self) -> None:
        self.sheets: list[Sheet] = []
        self.flow = Flow(room=2)

    def add_sheet(self, name: str, hidden: bool = False) -> "Sheet":
        self.sheets.append(Sheet(self.flow, Place("sheet", len(self.sheets) + 1, name, hidden)))
        return self.sheets[-1]


class Sheet:
    def __init__(self, flow: Flow, place: Place) -> None:
        self.flow, self.place = flow, place
        self.rows: defaultdict[int, dict[int, str]] = defaultdict(dict)
        self.hidden_rows: set[int] = set()
        self.hidden_columns = bytearray(COLUMNS)
        self.merged: list[Area] = []
        self.conditional: set[Area] = set()  # where a rule may choose another number format
        self.floating: list[Block] = []  # what lies over the cells

    def write(self, row: int, column: int, text: str) -> None:
        """After whatever the cell already holds."""
        if text := text.strip():
            self.flow.expect(len(text) + 1)
            text = self.flow.readable(text)
            cells = self.rows[row]
            cells[column] = f"{cells[column]} {text}" if column in cells else text

    def hide_columns(self, first: int, last: int) -> None:
        count = len(self.hidden_columns[first : last + 1])
        self.hidden_columns[first : last + 1] = b"\1" * count

    def link(self, area: Area, address: str) -> None:
        rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
        if len(rows) * len(columns) > LINKED_CELLS:
            rows, columns = rows[:1], columns[:1]
        filled = [(row, column) for row in rows for column in columns if column in self.rows.get(row, ())]
        for row, column in filled or [(area.top, area.left)]:
            text = self.rows[row].get(column, "")
            if linked := notation.link(text, address):
                self.flow.expect(len(linked) - len(text))
                self.rows[row][column] = linked

    def add_note(self, row: int, column: int, text: str, author: str = "") -> None:
        if text.strip():  # Excel starts a note with its author's name
            self.write(row, column, notation.remark("Note", text.removeprefix(f"{author}:"), author.strip()))

    def add_tick_box(self, row: int, column: int, is_ticked: bool, label: str) -> None:
        self.write(row, column, " ".join([notation.tick_box(is_ticked), *label.split()]))

    def add_conditional_format(self, cells: list[str], code: str, condition: str) -> None:
        """No file stores whether a condition holds, so the cells are marked and the rule is stated."""
        self.conditional.update(map(references.area, cells))
        self.add_text("Conditional format", f"{', '.join(cells)} shown as {code} if {condition}")

    def add_text(self, kind: str, text: str) -> None:
        if text.strip():
            self.add(Block(notation.remark(kind, text)))

    def leave_out(self, omission: Omission, title: str = "") -> None:
        self.add(Block(self.flow.omit(omission, title)))

    def add_picture(self, name: str, load: Callable[[], bytes], description: str = "") -> None:
        self.add(Block(self.flow.picture(name, load, description)))

    def add(self, *blocks: Block) -> None:
        """With the scans of the pictures that were met since the last time."""
        self.floating += self.flow.placed(blocks, self.place)
