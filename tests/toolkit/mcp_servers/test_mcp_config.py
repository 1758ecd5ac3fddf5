import json
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from chatproject import environment
from toolkit.mcp.config import Server, read_servers
from toolkit.mcp.listing import public_name


def file_of(**entries):
    return json.dumps({"mcpServers": entries}, indent=2, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_file_reads_the_same_however_it_was_saved(encoding, newline, tmp_path, monkeypatch):
    text = file_of(
        notes={"command": "notes", "args": ["Büro"], "autoApprove": []},
        off={"url": "http://a", "disabled": True},
    )
    (path := tmp_path / "mcp.json").write_text(text, encoding, newline=newline)
    monkeypatch.setenv("STEADYCHAT_MCP_CONFIG", str(path))

    (server,) = read_servers(environment.file_text("STEADYCHAT_MCP_CONFIG"))

    assert (server.name, server.args, server.needs_approval("any")) == ("notes", ("Büro",), True)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{\n"mcpServers": {,}}', "not valid JSON at line 2"),
        ("[" * 100_000, "nested too deeply"),
        ('{"tools": {}}', "must have the form"),
        (file_of(a=[]), "wrong entry for 'a'"),
        (file_of(a={}), 'either a "command" or a "url"'),
        (file_of(a={"command": "x", "args": "y"}), "args"),
        (file_of(a={"command": "x", "approval": "Never"}), "approval"),
        (file_of(a={"command": "x", "callSeconds": 0}), "callSeconds"),
        (file_of(a={"url": "ftp://secret"}), "http://"),
        (file_of(a={"url": "http://a", "disabled": "yes"}), "disabled"),
        (file_of(a={"url": "http://a", "headers": {"Key": "secret\n"}}), "one line"),
        (file_of(**{str(number): {"command": "x"} for number in range(33)}), "over 32"),
    ],
    ids=lambda value: value[:24],
)
def test_a_wrong_file_is_refused_with_its_cause_and_no_secret(text, complaint):
    with pytest.raises(ImproperlyConfigured, match=f"^STEADYCHAT_MCP_CONFIG .*{complaint}") as raised:
        read_servers(text)

    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("switch", [{"disabled": True}, {"enabled": False}])
def test_an_entry_that_is_turned_off_is_neither_checked_nor_counted(switch):
    odd = [{"type": "sse", "url": "http://a"}, {"url": "ws://a"}, {"command": ["x"]}, {}]
    entries = {str(number): entry | switch for number, entry in enumerate(odd * 10)}

    assert [server.name for server in read_servers(file_of(on={"command": "x"}, **entries))] == ["on"]


@pytest.mark.parametrize(
    ("entry", "fields"),
    [
        ({"serverUrl": "http://a"}, {"url": "http://a"}),
        ({"httpUrl": "http://a", "timeout": 5000, "trust": True}, {"url": "http://a"}),
        ({"url": "http://a", "transport": "sse"}, {"url": "http://a", "type": "sse"}),
        ({"command": "x", "type": "local", "env": None}, {"command": "x", "type": "local"}),
        (
            {"command": "x", "args": ["--port", 80], "env": {"DEBUG": True, "RATE": 0.5, "GONE": None}},
            {"command": "x", "args": ("--port", "80"), "env": {"DEBUG": "true", "RATE": "0.5"}},
        ),
        (
            {"url": "${UNSET_BASE:-http://a}/mcp", "headers": {"Key": "Bearer ${env:NOTES_KEY}"}},
            {"url": "http://a/mcp", "headers": {"Key": "Bearer k"}},
        ),
        (
            {"command": "sh", "args": ["${UNSET_NAME}"], "env": {"KEY": "${NOTES_KEY}"}},
            {"command": "sh", "args": ("${UNSET_NAME}",), "env": {"KEY": "k"}},
        ),
    ],
)
@pytest.mark.parametrize("key", ["mcpServers", "servers"])
def test_other_clients_files_are_understood(key, entry, fields, monkeypatch):
    monkeypatch.setenv("NOTES_KEY", "k")

    assert read_servers(json.dumps({key: {"a": entry}})) == [Server(name="a", **fields)]


@pytest.mark.parametrize(
    "limit", [{"disabledTools": ["drop"]}, {"excludeTools": ["drop"]}, {"includeTools": ["read"]}]
)
def test_a_tool_that_is_turned_off_for_another_client_is_off_here(limit):
    (server,) = read_servers(file_of(a={"command": "x"} | limit))

    assert [server.offers(tool) for tool in ("read", "drop")] == [True, False]


def test_only_the_named_tools_are_trusted():
    (server,) = read_servers(
        file_of(a={"command": "x", "withoutApproval": ["read"], "safeToRepeat": ["put"]})
    )

    assert [server.needs_approval(tool) for tool in ("read", "put")] == [False, True]
    assert [server.may_repeat(tool) for tool in ("read", "put")] == [False, True]


def test_names_that_would_run_together_stay_apart():
    pairs = [("a", "b__c"), ("a__b", "c"), ("a_", "b"), ("a", "_b"), ("a b", "c"), ("a_b", "c")]

    assert len({public_name(*pair) for pair in pairs}) == len(pairs)


def test_the_package_is_not_imported_until_a_server_needs_it():
    script = "import django, sys; django.setup(); import chatproject.warm_up, toolkit.mcp.middleware"

    assert subprocess.run([sys.executable, "-c", f"{script}; sys.exit('mcp' in sys.modules)"]).returncode == 0
