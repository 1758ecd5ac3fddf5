"""A user of the API, over real sockets or, for plain requests, inside this process."""

import json

import requests
from django.test import Client as DjangoClient
from websockets.sync.client import connect

from accounts.models import Token
from tests.harness.waiting import PATIENCE, eventually

LAST_FRAME = {"complete": "finish", "canceled": "abort", "failed": "error"}


def text_of(message, kind="text"):
    return "".join(part["text"] for part in message["parts"] if part["type"] == kind)


def calls_of(message):
    return [part for part in message["parts"] if "toolCallId" in part]


def said(frames):
    return "".join(frame["delta"] for frame in frames if frame["type"] == "text-delta")


def error_of(response):
    return response.status_code, response.json()["error"]["code"]


class Client:
    def __init__(self, user, server=None):
        self.user = user
        self.server = server
        self._in_process = DjangoClient()
        self.headers = {"Authorization": f"Bearer {Token.issue(user, 'A test')}"}

    def request(self, method, path, body=None, *, raw=None):
        data = raw or ("" if body is None else json.dumps(body))
        if self.server is None:
            return self._in_process.generic(method, path, data, "application/json", headers=self.headers)
        headers = self.headers | {"Content-Type": "application/json"}
        url = self.server.url + path if path.startswith("/") else path
        return requests.request(method, url, data=data, headers=headers, timeout=PATIENCE)

    def succeed(self, method, path, body=None):
        response = self.request(method, path, body)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def get(self, path):
        return self.succeed("GET", path)

    def listing(self, path):
        page = self.get(path)
        return page["results"] + (self.listing(page["next"]) if page["next"] else [])

    def conversation(self, **fields):
        return self.succeed("POST", "/api/conversations/", fields)["id"]

    def share(self, conversation, user, role, **more):
        member = {"username": user.username, "role": role, **more}
        self.succeed("POST", f"/api/conversations/{conversation}/members/", member)

    def send(self, text="Hello?", conversation=None, **fields):
        """Returns the reply."""
        path = f"/api/conversations/{conversation or self.conversation()}/messages/"
        return self.succeed("POST", path, {"text": text, **fields})["reply"]

    def messages(self, conversation):
        """Oldest first."""
        return self.listing(f"/api/conversations/{conversation}/messages/")[::-1]

    def message(self, reply):
        return self.get(f"/api/messages/{reply['id']}/")

    def stop(self, reply):
        self.succeed("POST", f"/api/messages/{reply['id']}/stop/")

    def waiting(self, reply):
        """Returns the ids of the requests for approval."""
        message = self.until(reply, lambda message: message["status"] == "waiting")
        return [call["approval"]["id"] for call in calls_of(message) if call["state"] == "approval-requested"]

    def approve(self, reply, approval, approved=True, **fields):
        body = {"id": approval, "approved": approved, **fields}
        return self.request("POST", f"/api/messages/{reply['id']}/approvals/", body)

    def until(self, reply, holds):
        return eventually(lambda: holds(message := self.message(reply)) and message)

    def until_text(self, reply, text):
        return self.until(reply, lambda message: text_of(message) == text)

    def ended(self, reply):
        return self.until(reply, lambda message: message["status"] in LAST_FRAME)

    def open_events(self, reply, cursor=0, **headers):
        url = f"{self.server.url}/api/messages/{reply['id']}/stream/?cursor={cursor}"
        headers = self.headers | {"Accept": "text/event-stream"} | headers
        return requests.get(url, headers=headers, stream=True, timeout=PATIENCE)

    def frames(self, reply, cursor=0):
        """The log from `cursor` to its end, as server-sent events."""
        return read_frames(self.open_events(reply, cursor), cursor)

    def socket(self):
        return Socket(self.server, self.headers)


def read_events(response):
    blocks = [block.split("\n") for block in response.content.decode().split("\n\n") if block[:1] not in ":"]
    return [dict(line.split(": ", 1) for line in block) for block in blocks]


def read_frames(response, cursor=0):
    *events, last = read_events(response)
    assert last == {"data": "[DONE]"}
    assert [int(event["id"]) for event in events] == list(range(cursor, cursor + len(events)))
    return [json.loads(event["data"]) for event in events]


class Socket:
    """Keeps what each join has brought, and fails on a gap or a repeat."""

    def __init__(self, server, headers):
        url = f"ws://127.0.0.1:{server.port}/ws/"
        waits = {"open_timeout": PATIENCE, "close_timeout": 0.1, "ping_interval": None}
        self._opening = connect(url, additional_headers=headers, max_size=2**20, **waits)
        self.frames = {}
        self._cursors = {}

    def __enter__(self):
        self.connection = self._opening.__enter__()
        return self

    def __exit__(self, *details):
        self._opening.__exit__(*details)

    def send(self, **message):
        self.connection.send(json.dumps(message))

    def join(self, reply, cursor=0):
        self.frames[reply["id"]], self._cursors[reply["id"]] = [], cursor
        self.send(type="join", stream=reply["id"], cursor=cursor)

    def receive(self):
        message = json.loads(self.connection.recv(PATIENCE))
        if message["type"] == "frames":
            assert message["seq"] == self._cursors[message["stream"]]
            self.frames[message["stream"]] += message["frames"]
            self._cursors[message["stream"]] += len(message["frames"])
        elif message["type"] == "end":
            assert message["cursor"] == self._cursors[message["stream"]]
        return message

    def until(self, **fields):
        while not fields.items() <= (message := self.receive()).items():
            assert message["type"] != "error", message
        return message

    def until_said(self, reply, text):
        while said(self.frames[reply["id"]]) != text:
            self.until(type="frames")
        return list(self.frames[reply["id"]])

    def until_end(self, reply):
        return self.until(type="end", stream=reply["id"])["status"]

    def settle(self):
        """Returns once the server has dealt with all that was sent."""
        self.send(type="ping")
        self.until(type="pong")
