"""What a form's controls show."""

from turbohtml import Element

from extraction import notation

CONTROLS = {"input", "select", "textarea", "progress", "meter"}


def control(element: Element) -> str:
    kind = (element.attr("type") or "").lower()
    value = element.attr("value") or ""
    if element.tag == "select":
        return _selection(element)
    if element.tag == "textarea":
        value = element.text
    if element.tag in ("progress", "meter"):
        value = f"{value} of {element.attr('max') or 1}" if value else element.text
    if kind in ("checkbox", "radio"):
        return notation.tick_box(bool(element.checked))
    if kind in ("hidden", "password"):  # these hold tokens and secrets, which nobody sees on the page
        return ""
    if kind in ("submit", "reset", "button", "image"):
        return notation.remark("Button", value or element.attr("alt") or kind)
    if value.strip():
        return notation.remark("Field", value)
    hint = element.attr("placeholder")
    return notation.remark("Empty field", hint) if hint else "[Empty field]"


def _selection(select: Element) -> str:
    options = select.select("option")
    chosen = select.select("option[selected]") or ([] if "multiple" in select.attrs else options[:1])
    return notation.remark("Chosen", ", ".join(option.text for option in chosen) or "nothing")
