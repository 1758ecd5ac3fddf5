import json
import os
import re
import signal

import pytest

from assistant.models import McpServer, ToolRun
from assistant.tools.runs import UNKNOWN
from privacy.export.statement import statement
from tests.harness.client import Client
from tests.harness.waiting import eventually
from toolkit.mcp import pool

FREE = {"approval": "never"}


@pytest.fixture
def use(client, provider):
    """One whole reply that makes these calls. Returns what the model is told of them."""

    def use(*calls):
        reply = client.send()
        provider.next_call().call_tools(*calls)
        (last := provider.next_call()).answer("Done.")
        use.message = client.ended(reply)
        return last.results

    return use


@pytest.fixture
def offered(client, provider):
    def offered(asker=client):
        reply = asker.send()
        (call := provider.next_call()).answer("Done.")
        offered.message = asker.ended(reply)
        return [name for name in call.tools if "__" in name]

    return offered


def data_of(message, kind):
    return [part["data"] for part in message["parts"] if part["type"] == f"data-{kind}"]


@pytest.mark.parametrize("transport", ["sdk_stdio", "sdk_http", "sdk_sse"])
def test_the_life_of_a_server(transport, request, configure, client, provider, use, offered, tmp_path):
    configure(s=request.getfixturevalue(transport) | {"withoutApproval": ["grow", "crash"]})

    reply = client.send()
    provider.next_call().call_tools(("s__add", {"a": 1, "b": 2}), ("s__add", {"a": "one", "b": 2}))
    (approval,) = client.waiting(reply)  # though the server calls the tool harmless
    client.approve(reply, approval)
    (last := provider.next_call()).answer("Done.")
    client.ended(reply)
    assert last.results == [
        f"3 {ToolRun.objects.get().pk}",
        "Bad arguments at $.a: 'one' is not of type 'integer'.",
    ]

    assert use(("s__grow", {})) == ["Grew"]
    eventually(lambda: "s__grown" in offered(), 20)  # sooner than the routine check

    (result,) = use(("s__crash", {"path": str(tmp_path / "calls")}))
    assert result == f"The connection to this tool's server was lost during the call. {UNKNOWN}"
    assert (tmp_path / "calls").read_text() == "called\n"


def test_every_kind_of_content_becomes_text_and_links_become_sources(plain, configure, use):
    configure(p=plain.entry | FREE | {"outputCharacters": 300})
    content = [
        {"type": "text", "text": "Found"},
        {"type": "image", "data": "AAAA", "mimeType": "image/png"},
        {"type": "audio", "data": "AAAA", "mimeType": "audio/wav"},
        {"type": "resource_link", "name": "Zebras", "uri": "https://example.org/z"},
        {"type": "resource", "resource": {"uri": "file:///a", "text": "Stripes"}},
        {"type": "resource", "resource": {"uri": "file:///b", "blob": "AAAA"}},
    ]
    answers = [
        {"content": content},
        {"content": [], "structuredContent": {"é": 1}},
        {"content": content[:1], "isError": True},
        {"content": [{"type": "text", "text": "x" * 301}]},
        {"content": "nonsense"},
    ]

    mixed, structured, failed, long, wrong = use(*[("p__echo", {"result": each}) for each in answers])

    assert re.fullmatch(r"Found.*image/png.*audio/wav.*example.org/z.*Stripes.*file:///b.*", mixed, re.S)
    assert (structured, failed) == ('{"é": 1}', "Found")
    assert long.startswith("x" * 300 + "\n\n[The result was cut")
    assert UNKNOWN in wrong
    parts = use.message["parts"]
    assert [part["state"] for part in parts if "toolCallId" in part][2] == "output-error"
    assert [(part["title"], part["url"]) for part in parts if "url" in part] == [
        ("Zebras", content[3]["uri"])
    ]


def test_odd_names_on_several_pages_each_reach_their_tool_and_changes_are_seen(
    plain, configure, use, offered
):
    names = ["a.b", "a_b", "a b", "größe", "x" * 100, "x" * 101]
    plain.offer(*names)
    configure(p=plain.entry | FREE)

    public = offered()
    plain.offer("other")

    assert all(re.fullmatch(r"p__[\w-]{1,61}", name, re.ASCII) for name in public)
    assert use(*[(name, {}) for name in public]) == names
    eventually(lambda: offered() == ["p__other"], 20)
    assert len(plain.pids) == 1


def test_odd_tools_are_usable_and_a_broken_one_costs_only_itself(plain, configure, use, offered, provider):
    either = [{"properties": {name: {"type": "string"}}, "required": [name]} for name in ("id", "$filter")]
    plain.list(
        [
            {"name": "mirror", "inputSchema": {"anyOf": either}, "outputSchema": {"$id": "no type"}},
            {"name": "bare", "description": None, "icons": 1},
            {
                "name": "empty",
                "inputSchema": {"type": ["object", "null"], "properties": [], "required": None},
            },
            {"name": "broken", "inputSchema": {"type": "object", "properties": {"a": "string"}}},
            {"name": "no_object", "inputSchema": {"type": "string"}},
            {"name": "off", "inputSchema": {"type": "object"}},
            {"title": "No name"},
        ]
    )
    configure(p=plain.entry | FREE | {"disabledTools": ["off"]})

    assert offered() == ["p__mirror", "p__bare", "p__empty"]
    assert "anyOf" not in json.dumps(provider.calls[0].body["tools"][-3:])
    renamed, neither = use(("p__mirror", {"_filter": "new"}), ("p__mirror", {}))
    assert json.loads(renamed) == {"$filter": "new"}
    assert neither.startswith("Bad arguments")


def test_a_schema_fetches_nothing_and_its_pattern_cannot_hang(plain, configure, use, provider):
    plain.offer(
        remote={"properties": {"a": {"$ref": f"{provider.url}/schema"}}},  # it would come as the next call
        foreign={"patternProperties": {r"\p{L}": {}}},  # which Python cannot read
        slow={"properties": {"a": {"pattern": "^(a+)+$"}}},
    )
    configure(p=plain.entry | FREE)

    assert use(("p__foreign", {"a": 1})) == ["foreign"]
    assert use(("p__remote", {"a": 1}), ("p__slow", {"a": "a" * 60 + "!"}), ("p__slow", {"a": "aa"})) == [
        "remote",
        "Bad arguments at $.a: it does not match '^(a+)+$'.",
        "slow",
    ]


def test_a_server_that_hangs_or_dies_is_started_again(plain, configure, use):
    plain.offer("echo", "hang")
    configure(p=plain.entry | FREE | {"callSeconds": 2, "startSeconds": 3})

    assert use(("p__hang", {})) == [f"This call did not finish in 2 seconds. {UNKNOWN}"]
    assert ToolRun.objects.get().finished_at
    eventually(lambda: len(plain.pids) == 2)
    assert not plain.runs(plain.pids[0])
    assert use(("p__echo", {})) == ["echo"]

    os.kill(plain.pids[1], signal.SIGKILL)
    eventually(lambda: len(plain.pids) == 3, 20)
    assert use(("p__echo", {})) == ["echo"]


def test_the_first_reply_waits_for_a_slow_start_and_shows_it(plain, configure, client, provider):
    plain.hold.touch()
    configure(p=plain.entry)

    reply = client.send()
    client.until(reply, lambda message: data_of(message, "progress"))
    plain.hold.unlink()

    (call := provider.next_call()).answer("Done.")
    assert "p__echo" in call.tools
    assert data_of(client.ended(reply), "progress")[0]["done"]


def test_a_server_that_never_answers_is_reported_and_not_waited_for_again(plain, configure, offered, caplog):
    plain.hold.touch()
    configure(p=plain.entry | {"startSeconds": 2})

    assert offered() == []
    eventually(lambda: len(plain.pids) == 2)
    assert offered() == []
    assert data_of(offered.message, "notice") == [
        {"text": "The tools of “p” are not available at the moment."}
    ]
    assert data_of(offered.message, "progress") == []
    assert pool.known_problems() == {"p": "It did not answer within 2 seconds."}
    assert caplog.text.count("mcp_server_failed") == 1

    plain.hold.unlink()
    eventually(lambda: offered() == ["p__echo"])


def test_a_server_that_hangs_at_its_first_start_holds_up_only_a_call_to_it(
    plain, configure, offered, wait_for_servers, client, provider
):
    configure(p=plain.entry)
    reply = client.send()
    provider.next_call().call_tools(("p__echo", {}))
    (approval,) = client.waiting(reply)
    plain.hold.touch()
    configure(p=plain.entry | {"startSeconds": 3600})  # a new connection, as after a restart
    wait_for_servers(0.1)

    assert (offered(), len(data_of(offered.message, "notice"))) == ([], 1)
    assert (offered(), data_of(offered.message, "progress")) == ([], [])

    client.approve(reply, approval)
    client.until(reply, lambda message: not data_of(message, "progress")[0]["done"])
    plain.hold.unlink()
    assert provider.next_call().results == ["echo"]


def test_the_export_of_each_who_wrote_names_the_server_even_after_a_deletion(
    plain, configure, client, provider, ada, bob, eve
):
    configure(notes=plain.entry | FREE)
    client.share(conversation := client.conversation(), bob, "editor")
    client.share(conversation, eve, "viewer")
    Client(bob).send("Mine.", conversation)
    provider.next_call().answer("Yes.")
    reply = client.send("Note that.", conversation)
    provider.next_call().call_tools(("notes__echo", {}))
    provider.next_call().answer("Noted.")
    client.ended(reply)
    client.succeed("DELETE", f"/api/conversations/{conversation}/")

    recipients = [statement(user.pk)["recipients"] for user in (ada, bob, eve)]

    assert ["tool server “notes”" in str(each["others"]) for each in recipients] == [True, True, False]
    assert "notes" not in str(recipients[0]["model_providers"])


def test_a_reply_gets_a_hundred_tools_and_says_so(plain, configure, offered):
    plain.offer(*map(str, range(51)))
    configure(p=plain.entry, q=plain.entry)

    assert len(offered()) == 100
    assert "100 of the servers' 102" in data_of(offered.message, "notice")[0]["text"]


def test_a_server_in_the_admin_is_for_its_groups_and_follows_changes(sdk_http, offered, use, ada, bob):
    row = McpServer.objects.create(name="s", for_everyone=False, without_approval="*", **sdk_http)
    row.groups.add(ada.groups.create(name="Readers"))

    assert use(("s__add", {"a": 1, "b": 1}))[0].startswith("2 ")
    assert offered(Client(bob)) == []

    McpServer.objects.update(call_seconds=1)
    assert use(("s__dawdle", {})) == [f"This call did not finish in 1 seconds. {UNKNOWN}"]
    McpServer.objects.update(enabled=False)
    assert offered() == []


def test_a_child_gets_no_secret_fills_no_log_and_ends_with_a_killed_worker(plain, site, provider, ada):
    plain.offer("environment", "hang")
    config = site.folder / "mcp.json"
    config.write_text(json.dumps({"mcpServers": {"p": plain.entry | FREE | {"env": {"OWN": "1"}}}}), "utf-16")
    site.env |= {"STEADYCHAT_MCP_CONFIG": str(config), "OPENAI_API_KEY": "sk-secret"}
    worker = site.worker()
    (pid,) = eventually(lambda: plain.pids)  # before anyone has asked

    Client(ada).send()
    provider.next_call().call_tools(("p__environment", {}))
    (call := provider.next_call()).call_tools(("p__hang", {}))
    eventually(lambda: ToolRun.objects.count() == 2)
    worker.kill()

    usual = {"HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER", "LC_CTYPE"}
    assert json.loads(call.results[0]).keys() - usual == {"OWN"}
    assert "chatter" not in worker.output
    eventually(lambda: not plain.runs(pid))
