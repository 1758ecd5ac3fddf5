"""Every route and every socket message, tried by everyone. All that they name is the owner's."""

import contextlib
import json
import re
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from django.test import Client as Browser
from websockets.exceptions import InvalidStatus

from chatproject.schema.inspector import ROUTES
from tests.api.test_schema import routes
from tests.api.world import QUERIES, World
from tests.assistant.tools import samples
from tests.conftest import PASSWORD
from tests.harness.client import Client, Socket

ROLES = ("owner", "editor", "viewer", "outsider", "staff", "anonymous")
YES, SIGN_IN = "yes", "sign in"

ANYONE = (YES, YES, YES, YES, YES, YES)
SIGNED_IN = (YES, YES, YES, YES, YES, SIGN_IN)
MEMBERS = (YES, YES, YES, 404, 404, SIGN_IN)
WRITERS = (YES, YES, 403, 404, 404, SIGN_IN)
OWNER = (YES, 403, 403, 404, 404, SIGN_IN)
PRIVATE = (YES, 404, 404, 404, 404, SIGN_IN)
STAFF = (SIGN_IN, SIGN_IN, SIGN_IN, SIGN_IN, YES, SIGN_IN)

API = {
    SIGNED_IN: """
        listConversations createConversation searchMessages listLiveReplies listAttachments uploadAttachment
        listImports startImport listModels listAssistants createAssistant getPreferences updatePreferences
        getUsage listTokens createToken chat resumeChat listChatMessages""",
    MEMBERS: """
        getConversation listMembers listMessages getMessage readReply getSummary downloadAttachment
        downloadConversation""",
    WRITERS: "updateConversation sendMessage regenerateReply",
    OWNER: """
        deleteConversation addMember removeMember handOver listLinks createLink revokeLink stopReply
        answerApproval""",
    PRIVATE: "deleteAttachment getImport getAssistant updateAssistant deleteAssistant revokeToken",
}
PAGES = {
    ANYONE: "/api/schema/ /api/docs/ /shared/{token}/",
    SIGNED_IN: """
        / /settings/ /settings/instructions/ /settings/assistants/ /settings/assistants/new/ /settings/tokens/
        /settings/import/ /settings/export/ /settings/delete/""",
    MEMBERS: "/c/{conversation}/",
    PRIVATE: """
        /settings/assistants/{assistant}/ /settings/assistants/{assistant}/delete/
        /settings/export/{export}/""",
    (404,) * 6: "/logo /privacy/ /settings/deleted/{key}/",  # none is set up, and the key is not a signed one
}
# Signing in has its own tests, and the others below are tried by tests of their own here.
APART = ("/accounts/", "/admin/", "/settings/tokens/{token}/revoke/")


def expected(table):
    return {name: outcomes for outcomes, names in table.items() for name in names.split()}


def outcome_of(response):
    if response.status_code == 401 or "/login/" in response.get("Location", ""):
        return SIGN_IN
    return YES if response.status_code < 300 else response.status_code


@pytest.fixture
def everyone(people, make_user, root):
    return people | {"outsider": make_user("outsider"), "staff": root}


@pytest.fixture
def browsers(everyone, engine, settings):
    settings.TOOLS = samples.PATHS
    browsers = {role: Browser() for role in ROLES}
    for role in ROLES[:-1]:
        browsers[role].force_login(everyone[role])
    return browsers


def try_operation(address, operation, people, browsers):
    """The owner comes last, since what they may do can leave nothing for the others to try."""
    method, path = address.split()
    with contextlib.closing(World(people)) as world:
        path = path.format(**world.names(operation, re.findall("{(.+?)}", path)))
        url, body = f"{path}?{urlencode(QUERIES.get(operation, {}))}", world.body(operation) or {}
        data = body if isinstance(body, bytes) else json.dumps(body)
        responses = [
            browsers[role].generic(method, url, data, "application/json") for role in reversed(ROLES)
        ]
    return tuple(map(outcome_of, reversed(responses)))


def test_each_api_route_admits_only_those_it_should(people, browsers):
    found = {
        route.name: try_operation(address, route.name, people, browsers)
        for address, (_, route) in ROUTES.items()
    }

    assert found == expected(API)


def test_each_page_admits_only_those_it_should(people, browsers):
    for browser in browsers.values():
        browser.post("/accounts/reauthenticate/", {"password": PASSWORD})
    world = World(people)
    names = {name: getattr(world, name) for name in ("conversation", "assistant", "export")}
    names |= {"token": world.link_token(), "key": "made-up"}
    described = {address.split()[1] for address in ROUTES}
    pages = [address for address, _ in routes() if address not in described and not address.startswith(APART)]

    found = {
        page: tuple(outcome_of(browsers[role].get(page.format(**names))) for role in ROLES) for page in pages
    }

    assert found == expected(PAGES)


def test_only_its_user_revokes_a_token_on_the_page(people, browsers):
    token = World(people).token

    for role in reversed(ROLES):
        browsers[role].post(f"/settings/tokens/{token}/revoke/")
        assert people["owner"].tokens.filter(pk=token).exists() == (role != "owner")


def test_every_admin_page_turns_away_all_but_staff(people, browsers):
    open_to_all = ("/admin/login/", "/admin/logout/", "/admin/password_change/")
    pages = [address for address, _ in routes() if address.startswith("/admin/") and "(" not in address]
    urls = {
        re.sub("{.+?}", pk, page) for page in pages for pk in ("1", str(uuid4())) if page not in open_to_all
    }

    assert [url for url in urls if outcome_of(browsers["owner"].get(url)) != SIGN_IN] == []
    assert tuple(outcome_of(browsers[role].get("/admin/")) for role in ROLES) == STAFF


def test_a_socket_gives_frames_and_events_only_to_members(everyone, server):
    world = World(everyone, server)
    reply = world.message

    for role, outcome in zip(ROLES[:-1], MEMBERS, strict=False):
        with (client := Client(everyone[role], server)).socket() as socket:
            socket.settle()
            world.client.succeed("PATCH", f"/api/conversations/{world.conversation}/", {"title": role})
            own = client.send()["conversation"]
            assert socket.until(type="event")["conversation"] == (
                world.conversation if outcome == YES else own
            )
            socket.join({"id": reply})
            while (answer := socket.receive())["type"] == "event":
                pass
            assert (answer["type"], answer.get("code")) == (
                ("frames", None) if outcome == YES else ("error", "not_found")
            )
            socket.send(type="leave", stream=reply)
            socket.settle()
    with pytest.raises(InvalidStatus, match="403"), Socket(server, {}):
        pass
