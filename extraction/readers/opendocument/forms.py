"""What was ticked, picked or typed in a form."""

from xml.etree.ElementTree import Element

from extraction import notation
from extraction.readers.office.markup import is_on, number


def field(mark: Element) -> str:
    """One that came from Word."""
    values = {each.get("name"): each.get("value") for each in mark}
    if mark.get("type", "").endswith("FORMCHECKBOX"):
        return notation.tick_box(is_on(values.get("Checkbox_Checked")))
    entries = [each.get("value", "") for each in mark if each.get("name") == "Dropdown_ListEntry"]
    return dict(enumerate(entries)).get(number(values.get("Dropdown_Selected")), "")


def control(element: Element) -> str:
    label = element.get("label", "")
    if element.tag == "checkbox":
        return f"{notation.tick_box(element.get('current-state') == 'checked')} {label}".strip()
    if element.tag == "radio":
        return f"{notation.tick_box(is_on(element.get('current-selected')))} {label}".strip()
    if element.tag == "listbox":
        options = element.findall("option")
        picked = [each for each in options if is_on(each.get("current-selected"))]
        picked = picked or [each for each in options if is_on(each.get("selected"))]
        return ", ".join(each.get("label", "") for each in picked)
    if element.tag == "password":
        return ""
    typed = "\n".join("".join(line.itertext()) for line in element.findall("p"))
    return element.get("current-value") or typed or label or element.get("value", "")
