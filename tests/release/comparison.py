"""What a later release has taken away. Whatever it adds passes."""

# An interface is a tree of names. A branch that holds this is one that callers cannot leave aside.
REQUIRED = "(required)"


def required(is_required=True):
    return {REQUIRED: {}} if is_required else {}


def breaks(old, new, path=""):
    for name in sorted(old.keys() - new.keys() - {REQUIRED}):
        yield f"{path}{name} is gone"
    for name, branch in new.items():
        if REQUIRED in branch and REQUIRED not in old.get(name, {}):
            yield f"{path}{name} is newly required"
        if name in old:
            yield from breaks(old[name], branch, f"{path}{name} > ")


def losses(old, new, path=""):
    """Of data, in which an object may gain fields and nothing else may differ."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            yield from (
                losses(value, new[name], f"{path}.{name}") if name in new else [f"{path}.{name} is gone"]
            )
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from losses(*pair, f"{path}[{index}]")
    elif old != new:
        yield f"{path} was {old!r}, and is {new!r}"
