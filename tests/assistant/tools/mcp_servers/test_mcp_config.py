import json
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from assistant.tools.mcp.config import read_servers
from assistant.tools.mcp.listing import public_name
from chatproject import environment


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
        ('{"servers": {}}', "must have the form"),
        (file_of(a=[]), "wrong entry for 'a'"),
        (file_of(a={}), 'either a "command" or a "url"'),
        (file_of(a={"command": "x", "args": "y"}), "args"),
        (file_of(a={"command": "x", "approval": "Never"}), "approval"),
        (file_of(a={"command": "x", "callSeconds": 0}), "callSeconds"),
        (file_of(a={"url": "ftp://secret"}), "http://"),
        (file_of(a={"url": "http://a", "type": "sse"}), "'sse'"),
        (file_of(a={"url": "http://a", "headers": {"Key": "secret\n"}}), "one line"),
        (file_of(**{str(number): {"command": "x"} for number in range(33)}), "over 32"),
    ],
    ids=lambda value: value[:24],
)
def test_a_wrong_file_is_refused_with_its_cause_and_no_secret(text, complaint):
    with pytest.raises(ImproperlyConfigured, match=f"^STEADYCHAT_MCP_CONFIG .*{complaint}") as raised:
        read_servers(text)

    assert "secret" not in str(raised.value)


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
    script = "import django, sys; django.setup(); import assistant.warm_up, assistant.tools.mcp.middleware"

    assert subprocess.run([sys.executable, "-c", f"{script}; sys.exit('mcp' in sys.modules)"]).returncode == 0
