"""What an import holds does not grow with the file, wherever in a conversation the bulk is."""

import contextlib
import io
import json
import tracemalloc

import pytest

from conversations.imports.importer import Progress, import_chats
from conversations.imports.summary import ImportRefused

BULK = 2**20


def conversation(key="k", model="m"):
    message = {"role": "assistant", "content": "Hi", "model": model}
    return {"id": key, "history": {"messages": {"1": message}}}


@pytest.mark.parametrize(
    "make", [lambda bulk: {"name": bulk}, conversation, lambda bulk: conversation(model=bulk)]
)
def test_long_names_do_not_pile_up(ada, make):
    file = io.BytesIO(json.dumps([make("x" * BULK)] * 20).encode())

    tracemalloc.start()
    try:
        with contextlib.suppress(ImportRefused):
            import_chats(ada, file, Progress(), lambda: None)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert peak < 11 * BULK
