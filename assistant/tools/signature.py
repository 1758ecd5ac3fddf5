"""A tool's arguments, as a typed structure."""

from typing import Any, Generic, TypeVar

import msgspec

from assistant.tools.base import Arguments, Tool, ToolError

Shape = TypeVar("Shape", bound=msgspec.Struct)


class TypedTool(Tool, Generic[Shape]):
    """One whose schema and whose check both come from a Struct."""

    def __init__(self, shape: type[Shape]) -> None:
        self._shape = shape
        self.parameters = _schema_of(shape)

    async def check(self, arguments: Arguments) -> None:
        self.parse(arguments)

    def parse(self, arguments: Arguments) -> Shape:
        try:
            return msgspec.convert(arguments, self._shape)
        except msgspec.ValidationError as error:
            raise ToolError(f"The arguments do not fit the tool's schema: {error}.") from None


def _schema_of(shape: type[msgspec.Struct]) -> dict[str, Any]:
    """With the object itself at the top, where vendors want it, and not behind a reference."""
    definitions = msgspec.json.schema(shape)["$defs"]
    top: dict[str, Any] = definitions.pop(shape.__name__)
    del top["title"]
    return top | ({"$defs": definitions} if definitions else {})
