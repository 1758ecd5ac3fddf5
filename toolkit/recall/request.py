from typing import Annotated

from msgspec import Meta, Struct

LARGEST_OFFSET = 10**8


class Request(Struct):
    query: Annotated[
        str, Meta(max_length=1000, description="A few words, all of which a message must hold.")
    ] = ""
    conversation: Annotated[
        str, Meta(description="A conversation's id: to search it alone or, with no query, to read it.")
    ] = ""
    message: Annotated[str, Meta(description="A message's id: to read on from it.")] = ""
    offset: Annotated[
        int, Meta(ge=0, le=LARGEST_OFFSET, description="For a further page, as a result gives it.")
    ] = 0

    @property
    def is_lookup(self) -> bool:
        return bool(self.message or (self.conversation and not self.query.strip()))

    @property
    def essence(self) -> tuple[object, ...]:
        """What decides the result. A lookup ignores the query, but nothing ignores the scope."""
        wanted = self.message.lower() if self.is_lookup else self.query.casefold().split()
        return self.is_lookup, self.conversation.lower(), wanted, self.offset
