"""Fields whose meaning is in their instruction, and not in their result."""

from extraction import notation
from extraction.readers.office import instructions
from extraction.readers.rtf.groups import Group

AS_DEFAULT = 25  # a form field's result while nobody has changed it


def shown(instruction: str, field: Group, choices: list[str]) -> str | None:
    """None if the field's result says it."""
    kind = instruction.strip().partition(" ")[0]
    value = _value(field.find("formfield"))
    if kind == "FORMCHECKBOX":
        if value is None:
            return "[A tick box whose state was not saved]"
        return notation.tick_box(bool(value))
    if kind == "FORMDROPDOWN" and value is not None and 0 <= value < len(choices):
        return choices[value]
    return instructions.result(instruction) or None


def _value(form: Group) -> int | None:
    if not form:
        return None
    words = {name: number for group in (form, *form.groups()) for name, number in group.words().items()}
    result = words.get("ffres", AS_DEFAULT)
    return words.get("ffdefres", 0) if result == AS_DEFAULT else result
