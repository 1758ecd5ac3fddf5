import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from assistant.models import McpServer
from tests.harness.ports import free_port
from toolkit.mcp import inspection

pytestmark = pytest.mark.django_db(transaction=True)

SERVERS = "/admin/assistant/mcpserver/"
KEY = "a-well-kept-secret"


@pytest.fixture
def browser(root):
    (browser := Client()).force_login(root)
    return browser


@pytest.fixture
def row(browser, refuser):
    browser.post(f"{SERVERS}add/", {"name": "s", "url": refuser.url, "new_key": KEY, "enabled": "on"})
    return McpServer.objects.get()


def test_the_key_is_sealed_and_does_not_follow_a_new_url(browser, row):
    assert (row.api_key, KEY in row.sealed_key) == (KEY, False)
    assert KEY not in browser.get(f"{SERVERS}{row.pk}/change/").text

    response = browser.post(f"{SERVERS}{row.pk}/change/", {"name": "s", "url": f"{row.url}2"}, follow=True)

    assert "this MCP server now has no key" in response.text
    assert McpServer.objects.get().api_key == ""


def test_only_a_superuser_sets_the_url_or_trusts_a_tool(browser, row, make_user):
    browser.force_login(clerk := make_user("clerk", is_staff=True))
    assert browser.post(f"{SERVERS}test/").status_code == 403
    clerk.user_permissions.set(Permission.objects.filter(content_type__app_label="assistant"))

    browser.post(f"{SERVERS}{row.pk}/change/", {"name": "t", "url": f"{row.url}2", "without_approval": "*"})

    assert McpServer.objects.values_list("name", "url", "without_approval").get() == ("t", row.url, "")
    assert browser.get(f"{SERVERS}add/").status_code == 403


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (401, "Check its key"),
        (307, "redirect, which is not followed"),
        (502, "HTTP 502"),
        (200, "as an MCP server"),
    ],
)
def test_the_test_says_what_is_wrong(browser, row, refuser, status, said):
    refuser.status = status

    assert said in browser.post(f"{SERVERS}{row.pk}/test/").text
    assert refuser.seen == {("/mcp", f"Bearer {KEY}")}


def test_nothing_is_sent_to_an_address_that_counts_as_link_local(row, refuser, monkeypatch):
    monkeypatch.setattr("plumbing.outbound.policy.is_link_local", lambda host: host == "127.0.0.1")

    assert inspection.problems() == [
        "MCP server s: Its address is link-local, which is not allowed: cloud metadata services use those."
    ]
    assert not refuser.seen


@pytest.mark.parametrize(("status", "said"), [(401, "Check its key"), (307, "a redirect")])
def test_the_same_rules_hold_over_sse(configure, refuser, monkeypatch, status, said):
    configure(s={"type": "sse", "url": refuser.url, "headers": {"Authorization": "key"}})
    refuser.status = status

    assert said in inspection.problems()[0]
    assert refuser.seen == {("/mcp", "key")}

    refuser.seen.clear()
    monkeypatch.setattr("plumbing.outbound.policy.is_link_local", lambda host: host == "127.0.0.1")
    assert "link-local" in inspection.problems()[0]
    assert not refuser.seen


def test_the_servers_of_the_file_are_tested_too(browser, plain, configure):
    configure(p=plain.entry)

    assert "STEADYCHAT_MCP_CONFIG: p." in browser.get(SERVERS).text
    page = browser.post(f"{SERVERS}test/").text
    assert "It works, and has 1 tool." in page
    assert "echo" in page
    assert "has this name" in browser.post(f"{SERVERS}add/", {"name": "p", "url": "http://127.0.0.1"}).text


def test_every_problem_has_its_sentence(plain, configure):
    plain.offer(
        huge={"description": "x" * 70_000},
        odd={"properties": {"a": {"type": 7}}},
        **{f"t{n}": {} for n in range(99)},
    )
    configure(
        p=plain.entry,
        missing={"command": "./no-such-command"},
        lost=plain.entry | {"cwd": str(plain.folder / "gone")},
        quits={"command": "false"},
        closed={"url": f"http://127.0.0.1:{free_port()}/mcp"},
    )

    assert [problem.removeprefix("MCP server ") for problem in inspection.problems()] == [
        "p: The tool 'huge' is left out: its schema is over 64 KiB.",
        "p: The tool 'odd' is left out: its schema is not valid.",
        "p: Only its first 100 tools are offered.",
        "missing: Its command was not found, or cannot be run.",
        "lost: Its working folder does not exist.",
        "quits: Its process ended. Run its command by hand to see why.",
        "closed: It could not be reached. Check its address and its certificate.",
    ]
