"""What the real server does with long request bodies."""

import http.client
import json
import socket

import pytest
import requests
from django.test import Client as Browser

from chatproject.servers.bodies import ANONYMOUS_BYTES
from conversations.attachments.limits import FILE_BYTES
from conversations.models import Attachment
from tests.conversations.attachments import samples
from tests.harness.client import Client, error_of
from tests.harness.waiting import PATIENCE

UPLOAD = "/api/attachments/?name=a"


@pytest.fixture
def api(site, ada):
    return Client(ada, site.serve("--no-worker"))


def announce(server, path, headers):
    """Sends a request's headers and none of its body."""
    connection = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", *(f"{name}: {headers[name]}" for name in headers)]
    connection.sendall("\r\n".join([*lines, "", ""]).encode())
    return connection


def answer(connection):
    with connection:
        (response := http.client.HTTPResponse(connection)).begin()
        return response.status, json.load(response).get("error", {}).get("code")


def post(api, path, body, headers):
    return requests.post(api.server.url + path, body, headers=headers, timeout=PATIENCE)


def in_chunks(body):
    return (body[start : start + 2**16] for start in range(0, len(body), 2**16))


def test_a_body_is_refused_from_its_headers_and_a_client_that_sends_it_anyway_learns_why(api):
    cases = [
        (UPLOAD, api.headers, FILE_BYTES, (413, "too_large")),
        ("/api/conversations/", api.headers, 8 * 2**20, (413, "too_large")),
        (UPLOAD, {}, ANONYMOUS_BYTES, (401, "not_authenticated")),
        (UPLOAD, {"Authorization": "Bearer wrong"}, ANONYMOUS_BYTES, (401, "not_authenticated")),
        (
            "/accounts/login/",
            {"Cookie": "sessionid=madeupmadeup"},
            ANONYMOUS_BYTES,
            (401, "not_authenticated"),
        ),
    ]
    for path, headers, limit, refusal in cases:
        assert answer(announce(api.server, path, headers | {"Content-Length": limit + 1})) == refusal
        body = b" " * (limit + 1)
        assert error_of(post(api, path, body, headers)) == refusal
        assert error_of(post(api, path, in_chunks(body), headers)) == refusal

    assert not Attachment.objects.exists()
    assert "Traceback" not in api.server.output


def test_a_file_up_to_the_limit_arrives_whole_however_it_is_sent(api, ada):
    body = samples.image("PNG").ljust(FILE_BYTES, b"x")
    (browser := Browser()).force_login(ada)
    secret = "s" * 32
    cookies = {
        "Cookie": f"sessionid={browser.session.session_key}; csrftoken={secret}",
        "X-CSRFToken": secret,
    }

    for content, headers in ((body, cookies), (in_chunks(body), api.headers)):
        assert api.request("GET", post(api, UPLOAD, content, headers).json()["url"]).content == body

    headers = api.headers | {"Content-Length": len(body), "Expect": "100-continue"}
    waiting = announce(api.server, UPLOAD, headers)
    assert waiting.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    waiting.sendall(body)
    assert answer(waiting) == (201, None)
