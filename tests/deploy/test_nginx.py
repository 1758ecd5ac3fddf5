import contextlib
import http.client
import json
import ssl

import pytest
import requests
from websockets.sync.client import connect

from chatproject.doctor.findings import Fine
from chatproject.doctor.proxy import check_proxy
from tests.conftest import PASSWORD
from tests.conversations.attachments.uploading import upload
from tests.harness.client import Client
from tests.harness.waiting import PATIENCE, eventually

pytestmark = [pytest.mark.everything, pytest.mark.sqlite]


@pytest.fixture
def behind(site, nginx):
    site.env |= {"STEADYCHAT_PUBLIC_URL": nginx.url, "STEADYCHAT_PROXIES": "1"}
    return site.serve(port=nginx.upstream_port)


def sign_in(nginx):
    browser = requests.Session()
    browser.get(page := f"{nginx.url}/accounts/login/")
    form = {"login": "ada", "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    assert browser.post(page, form, headers={"Origin": nginx.url}).url == f"{nginx.url}/"
    assert all(cookie.secure for cookie in browser.cookies)
    return {"Cookie": f"sessionid={browser.cookies['sessionid']}", "Origin": nginx.url}


def open_socket(nginx):
    """Over TLS 1.2: the client reads and writes from two threads, and 1.3's late tickets can hang it."""
    tls = ssl.create_default_context()
    tls.maximum_version = ssl.TLSVersion.TLSv1_2
    url = f"wss://127.0.0.1:{nginx.port}/ws/"
    return connect(url, ssl=tls, additional_headers=sign_in(nginx), open_timeout=PATIENCE)


def announce(api, path, length):
    """The answer to a request's headers and first bytes."""
    connection = http.client.HTTPSConnection("127.0.0.1", api.server.port, timeout=PATIENCE)
    with contextlib.closing(connection):
        connection.request("POST", path, b"first bytes", api.headers | {"Content-Length": str(length)})
        return json.load(connection.getresponse())["error"]["code"]


def test_each_word_arrives_over_sse_and_a_socket_before_the_next_is_said(behind, nginx, provider, ada):
    api = Client(ada, nginx)
    reply, call = api.send(), provider.next_call()
    events = api.open_events(reply).iter_lines(chunk_size=None)

    with open_socket(nginx) as socket:
        socket.send(json.dumps({"type": "join", "stream": reply["id"], "cursor": 0}))
        messages = iter(lambda: socket.recv(PATIENCE), None)
        for word in ("walrus", "narwhal"):
            call.say(word)
            assert any(word.encode() in line for line in events)
            assert any(word in message for message in messages)
        call.finish()
        assert b"data: [DONE]" in events
        assert any(json.loads(message)["type"] == "end" for message in messages)


def test_the_limits_on_a_body_are_the_servers_own(behind, nginx, ada, settings):
    api = Client(ada, nginx)

    assert upload(api, b"Some words.\n" * 100_000)["size"] == 1_200_000
    for path, limit in settings.BODY_LIMITS.items():
        assert announce(api, path, limit + 1) == "too_large"


def test_no_secret_link_or_search_is_logged_even_when_the_server_is_down(nginx):
    paths = [
        "/shared/SECRET/",
        "//%73hared/SECRET",
        "/accounts/invitation/?key=SECRET",
        "/settings/deleted/SECRET/",
        "/?q=SECRET",
        "/last",
    ]

    for path in paths:
        assert requests.get(nginx.url + path, headers={"Referer": "/shared/SECRET/"}).status_code == 502
    plain = requests.get(f"http://127.0.0.1:{nginx.plain_port}/shared/SECRET/", allow_redirects=False)

    assert plain.headers["Location"] == "https://127.0.0.1/shared/SECRET/"
    eventually(lambda: "GET /last 502" in (nginx.folder / "steadychat-access.log").read_text())
    assert "SECRET" not in "".join(log.read_text() for log in nginx.folder.glob("*.log"))


def test_doctor_passes_the_shipped_file_and_names_a_line_that_is_missing(
    behind, nginx, settings, monkeypatch
):
    settings.PUBLIC_URL, settings.ALLAUTH_TRUSTED_PROXY_COUNT = nginx.url, 1
    assert list(check_proxy()) == [Fine(f"{nginx.url} passes on pages and WebSockets.")]

    for header in ("X-Forwarded-Proto", "Upgrade"):
        nginx.stop()
        nginx.start(without=header)
        assert header in next(check_proxy()).text

    monkeypatch.delenv("SSL_CERT_FILE")
    assert "certificate is not trusted" in next(check_proxy()).text
