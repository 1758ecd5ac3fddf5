from assistant.tools.runs import UNKNOWN
from toolkit.mcp.wire import stdio


def test_a_program_is_cut_off_at_a_message_over_the_limit(plain, configure, client, provider, monkeypatch):
    monkeypatch.setattr(stdio, "MESSAGE_BYTES", 100_000)
    configure(p=plain.entry | {"approval": "never"})
    reply, call = client.send(), provider.next_call()

    for size in (90_000, 90_000, 100_000):
        call.call_tools(("p__echo", {"result": {"content": [{"type": "text", "text": "x" * size}]}}))
        call = provider.next_call()
    call.answer("Done.")
    client.ended(reply)

    assert [result[:3] for result in call.results[:2]] == ["xxx", "xxx"]
    assert call.results[2] == f"The connection to this tool's server was lost during the call. {UNKNOWN}"
