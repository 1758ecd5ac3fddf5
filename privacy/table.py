"""The registry as a page of the manual."""

from plumbing.privacy_registry import Impersonal, Personal, Rule, registry

HEAD = """\
# What is held, model by model

`steadychat privacy_table` writes this page from the registry, and a test keeps it current.
[Privacy](privacy.md) explains export and erasure.

## Personal data

| model | holds | export file and its fields | not exported | in a case | erasure | instance move |
|---|---|---|---|---|---|---|"""
IMPERSONAL_HEAD = """
## Nothing personal

| model | why | instance move |
|---|---|---|"""


def as_markdown() -> str:
    rules = sorted(registry.values(), key=lambda rule: rule.model._meta.label)
    personal = [_personal_row(rule) for rule in rules if isinstance(rule, Personal)]
    impersonal = [_row(rule, rule.reason) for rule in rules if isinstance(rule, Impersonal)]
    return "\n".join([HEAD, *personal, IMPERSONAL_HEAD, *impersonal, ""])


def _personal_row(rule: Personal) -> str:
    fields = f"`data/{rule.name}.json`: {', '.join(rule.export_keys)}"
    withheld = " ".join(f"`{name}`: {reason}" for name, reason in rule.withheld.items())
    return _row(rule, rule.holds, fields, withheld, _search(rule), rule.erasure)


def _search(rule: Personal) -> str:
    read = [f"Searches `{name}`." for name in rule.searched_fields]
    skipped: dict[str, list[str]] = {}
    for name, reason in rule.not_searched.items():
        skipped.setdefault(reason, []).append(f"`{name}`")
    return " ".join([*read, *(f"Skips {', '.join(names)}: {reason}" for reason, names in skipped.items())])


def _row(rule: Rule, *cells: str) -> str:
    without = f", without {', '.join(rule.fields_behind)}" if rule.fields_behind else ""
    move = f"Stays behind. {rule.stays_behind}" if rule.stays_behind else f"Moves{without}."
    return f"| `{rule.model._meta.label}` | {' | '.join(cells)} | {move} |"
