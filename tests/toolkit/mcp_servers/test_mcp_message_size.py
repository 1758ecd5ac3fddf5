import pytest
from pydantic_core import SchemaValidator, ValidationError, core_schema

from assistant.tools.runs import UNKNOWN
from plumbing.confine import LEFT_OUT
from toolkit.mcp.config import TOO_LONG
from toolkit.mcp.wire import http, stdio


def test_a_message_over_the_limit_fails_only_its_own_call(plain, configure, client, provider, monkeypatch):
    monkeypatch.setattr(stdio, "MESSAGE_BYTES", 100_000)
    configure(p=plain.entry | {"approval": "never"})
    reply, sizes = client.send(), (90_000, 100_000, 90_000)

    results = [{"content": [{"type": "text", "text": "x" * size}]} for size in sizes]
    provider.next_call().call_tools(*(("p__echo", {"result": result}) for result in results))
    (last := provider.next_call()).answer("Done.")
    client.ended(reply)

    before, long, after = last.results
    assert (before[:3], long, after[:3], len(plain.pids)) == ("xxx", f"{TOO_LONG} {UNKNOWN}", "xxx", 1)


@pytest.mark.parametrize(
    ("start", "end", "answered"),
    [
        ('{"jsonrpc":"2.0","id":7,"result":{"id":1,"a":"', '","id":2}}', 7),
        ('{"id": 7, "jsonrpc": "2.0", "error": {"message": "', '"}}', 7),
        ('{"result":{"id":1,"a":"', '","id":2},"jsonrpc":"2.0","id":7}\r', 7),
        ('{"jsonrpc":"2.0","method":"notifications/message","params":{"a":"', '","id":2}}', None),
    ],
)
def test_the_call_is_found_wherever_its_id_stands(start, end, answered):
    with pytest.raises(ValidationError) as unread:
        SchemaValidator(core_schema.any_schema()).validate_json(start + LEFT_OUT + end)

    answer = stdio._in_place_of_long(unread.value)

    assert (answer and answer.message.id) == answered


def test_over_http_the_cause_is_named(sdk_http, configure, client, provider, monkeypatch):
    monkeypatch.setattr(http, "MESSAGE_BYTES", 20_000)
    configure(s=sdk_http | {"approval": "never"})
    reply = client.send()

    provider.next_call().call_tools(("s__ramble", {}))
    (last := provider.next_call()).answer("Done.")
    client.ended(reply)

    assert last.results == [f"{TOO_LONG} {UNKNOWN}"]
