"""A field has an instruction, then the result that Word shows. Fields nest, and run across paragraphs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from extraction import notation
from extraction.readers.common.runs import Look, Run
from extraction.readers.office import instructions
from extraction.readers.office.markup import find, number, setting
from extraction.readers.word.styles import is_set


@dataclass
class Field:
    form: Element
    address: str  # its own, or else that of the link around it
    instruction: list[str] = field(default_factory=list)
    is_separated: bool = False  # its instruction is over
    has_result: bool = False


class Fields:
    def __init__(self) -> None:
        self._open: list[Field] = []

    @property
    def address(self) -> str:
        return self._open[-1].address if self._open else ""

    def instruct(self, text: str) -> None:
        if self._open:
            self._open[-1].instruction.append(text)

    def step(self, character: Element, look: Look) -> Iterator[Run]:
        kind = character.get("fldCharType")
        if kind == "begin":
            self._open.append(Field(find(character, "ffData"), self.address))
        elif kind == "separate" and self._open:
            self._open[-1].is_separated = True
            self._open[-1].address = instructions.address("".join(self._open[-1].instruction)) or self.address
        elif kind == "end" and self._open:
            yield Run(_unstored_result(self._open.pop()), look)

    def shown(self, text: str) -> str:
        """The result of a field within another's instruction, such as an IF's condition, is not shown."""
        if len(self._open) > 1 and self._open[-1].is_separated and not self._open[-2].is_separated:
            self._open[-2].instruction.append(text)
            return ""
        if self._open and text.strip():
            self._open[-1].has_result = True
        return text


def _unstored_result(ended: Field) -> str:
    """Word draws these from the field itself."""
    if ended.has_result:
        return ""
    if (box := ended.form.find("checkBox")) is not None:
        state = box.find("checked")
        return notation.tick_box(is_set(box.find("default") if state is None else state))
    if (menu := ended.form.find("ddList")) is not None:
        entries = dict(enumerate(entry.get("val", "") for entry in menu.findall("listEntry")))
        return entries.get(number(setting(menu, "result") or setting(menu, "default")), "")
    return instructions.result("".join(ended.instruction))
