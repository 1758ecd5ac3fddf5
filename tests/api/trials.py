"""Finds every way in that the product has, and tries each as everyone."""

import itertools
import json
import re
from functools import partial
from typing import get_args
from urllib.parse import urlencode

from django.test import Client as Browser

from chatproject import asgi
from chatproject.middleware import MONITORING
from streams.transports import protocol
from tests.api.admin_world import AdminWorld
from tests.api.routes import operations, routes
from tests.api.sockets import Socket
from tests.api.world import QUERIES, World
from tests.conftest import PASSWORD
from tests.harness.client import Client

ROLES = ("owner", "editor", "viewer", "outsider", "staff", "anonymous")
YES, SIGN_IN, ELSEWHERE = "yes", "sign in", "sent elsewhere"
REFUSED = (SIGN_IN, 403, 404, 405)


class Trials:
    def __init__(self, people, engine, provider):
        self._people, self._engine, self._provider = people, engine, provider
        self._world = World(people)
        self._browsers = {role: Browser() for role in ROLES}

    def outcomes(self):
        """Each way's name, with an outcome for each role."""
        self._sign_in()
        return dict(itertools.chain(self._sockets(), self._api(), self._pages()))

    def _sign_in(self):
        for role in ROLES[:-1]:
            self._browsers[role].force_login(self._people[role])
            self._browsers[role].post("/accounts/reauthenticate/", {"password": PASSWORD})

    def _as_everyone(self, *request):
        """The owner comes last, since what they may do can leave nothing for the others to try."""
        responses = [self._browsers[role].generic(*request) for role in reversed(ROLES)]
        return tuple(map(_outcome, reversed(responses)))

    def _api(self):
        world = self._world
        for address, name in operations().items():
            method, path = address.split()
            with world.lent_to(method, name):
                path = path.format(**world.names(name, re.findall("{(.+?)}", path)))
                url = f"{path}?{urlencode(QUERIES.get(name, {}))}"
                body = world.body(name) or {}
                data = body if isinstance(body, bytes) else json.dumps(body)
                yield name, self._as_everyone(method, url, data, "application/json")

    def admin_pages_open_to(self, user):
        (browser := Browser()).force_login(user)
        browser.post("/accounts/reauthenticate/", {"password": PASSWORD})
        return {
            page
            for page, url in self._urls()
            if page.startswith("/admin/") and "logout" not in page
            for method in ("GET", "POST")
            if _outcome(browser.generic(method, url)) not in REFUSED
        }

    def _urls(self):
        admin = AdminWorld(self._world, self._provider)
        described = {address.split()[1] for address in operations()}
        for page in sorted({*MONITORING, *(address for address, _ in routes())} - described):
            yield page, (admin if page.startswith("/admin/") else self._world).url_of(page)

    def _pages(self):
        for page, url in self._urls():
            outcomes = self._as_everyone("GET", url)
            if 405 in outcomes:
                yield page, self._as_everyone("POST", url)
            else:
                yield page, tuple(map(partial(self._confirmed_by_post, url), ROLES, outcomes))
            if "logout" in page:
                self._sign_in()

    def _confirmed_by_post(self, url, role, outcome):
        """Whoever may not see a page may not submit it either."""
        if outcome in REFUSED and _outcome(self._browsers[role].generic("POST", url)) not in REFUSED:
            return f"{outcome}, but let in by POST"
        return outcome

    def _sockets(self):
        world = self._world
        for route in asgi.sockets:
            yield f"socket:/{route.pattern}", self._on_sockets(lambda *_: YES, f"/{route.pattern}")
        for kind in (each.__name__.lower() for each in get_args(protocol.Request)):
            yield f"socket:{kind}", self._on_sockets(partial(_answer_to, kind, world.message))
        yield "socket:event", self._on_sockets(partial(_hears_of_a_change, world))

    def _on_sockets(self, attempt, path="/ws/"):
        def outcome(client):
            with Socket(self._engine, path, client.headers if client else {}) as socket:
                return attempt(socket, client) if socket.is_open else SIGN_IN

        return tuple(outcome(Client(self._people[role]) if role in self._people else None) for role in ROLES)


def _answer_to(kind, stream, socket, _):
    socket.send(type=kind, stream=stream)
    if kind == "leave":  # which has no answer of its own
        socket.send(type="ping")
    while (answer := socket.receive())["type"] == "event":
        pass
    return {None: YES, "not_found": 404}.get(answer.get("code"), answer)


def _hears_of_a_change(world, socket, client):
    """Events come in order, so one about the client's own conversation shows that no other is coming."""
    socket.send(type="ping")
    socket.until(type="pong")
    world.client.succeed(
        "PATCH", f"/api/conversations/{world.conversation}/", {"title": client.user.username}
    )
    client.conversation()
    event = socket.until(type="event")[-1]
    return YES if event["conversation"] == world.conversation else 404


def _outcome(response):
    if response.status_code == 401 or "/login/" in response.get("Location", ""):
        return SIGN_IN
    return {2: YES, 3: ELSEWHERE}.get(response.status_code // 100, response.status_code)
