"""Finds tables whose cells have lines drawn around them."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, product

from extraction import notation
from extraction.arranging import lines
from extraction.arranging.shapes import Area, Phrase, Word, around, clusters
from extraction.arranging.tables import Cell, Table, is_amount

MOST_CELLS = 20_000  # a finer grid is a drawing

Spot = tuple[int, int]  # a row and a column


def take_tables(words: list[Word], rules: Sequence[Area]) -> tuple[list[Table], list[Word]]:
    """Also gives the words that are in no table."""
    tables = []
    reach = words[len(words) // 2].size / 3 if words else 0
    groups = [[rules[index] for index in group] for group in clusters(rules, reach) if len(group) > 2]
    for group in groups:
        grid = Grid(group, reach)
        if len(grid.xs) < 3 or len(grid.ys) < 2 or len(grid.xs) * len(grid.ys) > MOST_CELLS:
            continue
        if table := grid.table([word for word in words if grid.area.holds(*word.centre)]):
            tables.append(table)
            words = [word for word in words if not grid.area.holds(*word.centre)]
    return tables, words


class Grid:
    def __init__(self, rules: list[Area], reach: float) -> None:
        self.area = around(rules)
        across = [rule for rule in rules if rule.width > max(rule.height, reach)]
        down = [rule for rule in rules if rule.height > max(rule.width, 2 * reach)]
        self.xs = _distinct([self.area.left, self.area.right, *(rule.centre[0] for rule in down)], reach)
        self.ys = _distinct([self.area.top, self.area.bottom, *(rule.centre[1] for rule in across)], reach)
        self.middles = [[(one + other) / 2 for one, other in pairwise(edges)] for edges in (self.xs, self.ys)]
        self.ruled_above = {
            (self._edge(1, rule), column) for rule in across for column in self._along(0, rule)
        }
        self.ruled_left = {(row, self._edge(0, rule)) for rule in down for row in self._along(1, rule)}

    def _edge(self, axis: int, rule: Area) -> int:
        return bisect(self.middles[axis], rule.centre[axis])

    def _along(self, axis: int, rule: Area) -> range:
        return range(bisect(self.middles[axis], rule[axis]), bisect(self.middles[axis], rule[axis + 2]))

    def table(self, words: list[Word]) -> Table | None:
        by_spot: dict[Spot, list[Word]] = defaultdict(list)
        for word in words:
            x, y = word.centre
            by_spot[bisect(self.ys[1:-1], y), bisect(self.xs[1:-1], x)].append(word)
        owners = self._owners(by_spot)
        held: dict[Spot, list[Word]] = defaultdict(list)
        for spot, some in by_spot.items():
            held[owners[spot]] += some
        cells = {spot: lines.phrases_of(some) for spot, some in held.items()}
        kept = sorted({column for _, column in owners.values()})
        if len({column for _, column in cells}) < 2 or len(cells) < len(set(owners.values())) / 10:
            return None
        if any(map(_is_table_itself, cells.values())):
            return None
        filled = sorted({row for row, _ in cells})
        if len(cells) < 3 and len(self.ys) > 2:  # boxes of a form that happen to touch
            return None
        rows = [[_cell((row, column), owners, cells) for column in kept] for row in filled]
        edges = [*(self.xs[column] for column in kept), self.xs[-1]]
        columns = [self.area._replace(left=left, right=right) for left, right in pairwise(edges)]
        return Table([part for row in rows for part in _unruled_rows(row)], columns, self.area)

    def _owners(self, by_spot: dict[Spot, list[Word]]) -> dict[Spot, Spot]:
        """For each spot, the first spot of the cell that it is in."""
        owners: dict[Spot, Spot] = {}
        for spot in product(range(len(self.ys) - 1), range(len(self.xs) - 1)):
            row, column = spot
            owners[spot] = spot
            if column and spot not in self.ruled_left and not self._parts_values(spot, by_spot):
                owners[spot] = owners[row, column - 1]
            elif row and spot not in self.ruled_above:
                owners[spot] = owners[row - 1, column]
        return owners

    def _parts_values(self, spot: Spot, by_spot: dict[Spot, list[Word]]) -> bool:
        """Where only the header has lines between its cells, the rows under it still have those columns."""
        row, column = spot
        if (0, column) not in self.ruled_left or (1, column) in self.ruled_left or not row:
            return False
        words = by_spot.get((row, column - 1), []) + by_spot.get(spot, [])
        return not any(phrase.left < self.xs[column] < phrase.right for phrase in lines.phrases_of(words))


def _distinct(positions: Iterable[float], reach: float) -> list[float]:
    distinct: list[float] = []
    for position in sorted(positions):
        if not distinct or position - distinct[-1] > 1.5 * reach:
            distinct.append(position)
    return distinct


def _cell(spot: Spot, owners: dict[Spot, Spot], cells: dict[Spot, list[Phrase]]) -> Cell:
    owner = owners[spot]
    if owner == spot or owner not in cells:
        return cells.get(spot, [])
    return notation.MERGED_LEFT if owner[0] == spot[0] else notation.MERGED_UP


def _is_table_itself(cell: list[Phrase]) -> bool:
    """Then the lines frame parts of the page, and only the gaps show its columns."""
    return (
        len(cell) > 5
        and sum(len(line) > 1 and any(map(is_amount, line)) for line in lines.lines_of(cell)) > 2
    )


def _unruled_rows(row: list[Cell]) -> Iterator[list[Cell]]:
    """A statement often has lines between its columns only. Each line of it with an amount is then a row."""
    cells = [[] if isinstance(cell, str) else cell for cell in row]
    amounts = [[phrase for phrase in cell if is_amount(phrase)] for cell in cells]
    if sum(map(len, amounts)) < 2 or sum(len(cell) > 1 for cell in cells) < 1:
        yield row
        return
    starts = [line[0].baseline - line[0].size / 2 for line in lines.lines_of(chain(*amounts))]
    labels = [phrase for cell in cells for phrase in cell if not is_amount(phrase)] or cells[0]
    labelled = sum(any(0 < each.baseline - start < each.size for each in labels) for start in starts)
    if len(starts) < 2 or labelled < len(starts):
        yield row
        return
    if any(phrase.baseline < starts[0] - phrase.size / 2 for phrase in labels):  # the columns' titles
        starts.insert(0, 0)
    parts: list[list[list[Phrase]]] = [[[] for _ in cells] for _ in starts]
    for column, cell in enumerate(cells):
        for phrase in cell:
            parts[bisect(starts[1:], phrase.baseline)][column].append(phrase)
    for part in parts:
        yield [*part]
