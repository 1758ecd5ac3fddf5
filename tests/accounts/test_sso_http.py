"""Single sign-on's own requests follow the outbound policy."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from allauth.socialaccount.adapter import get_adapter

from plumbing.outbound import policy
from tests.harness.provider import Provider


@pytest.fixture
def server():
    with Provider() as server:
        yield server


def get(server, *scripts):
    """The given functions play the server, one to each request."""
    with ThreadPoolExecutor() as threads, get_adapter().get_requests_session() as session:
        response = threads.submit(session.get, server.url, headers={"Authorization": "Bearer token"})
        for script in scripts:
            script(server.next_call())
        return response.result()


def answer(call):
    call.list_models()


def redirect(call):
    call.respond(302, Location="/moved")
    call.drop()


def test_a_redirect_is_followed_and_netrc_is_never_read(server, monkeypatch, tmp_path):
    (netrc := tmp_path / "netrc").write_text("default login ada password secret")
    monkeypatch.setenv("NETRC", str(netrc))

    assert get(server, redirect, answer).ok
    assert [call.headers["Authorization"] for call in server.calls] == ["Bearer token"] * 2


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_nothing_is_sent_to_a_refused_address(server, monkeypatch, scheme):
    monkeypatch.setattr(policy, "is_link_local", lambda address: address == "127.0.0.1")
    server.url = server.url.replace("http", scheme)

    with pytest.raises(OSError, match="link-local"):
        get(server)

    assert not server.calls


def test_the_environments_proxy_is_used_except_where_it_says_not_to(server, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://ada:secret@127.0.0.1:{server.server_port}")
    for exceptions in ("localhost", "127.0.0.0/8"):
        monkeypatch.setenv("no_proxy", exceptions)
        get(server, answer)

    assert [(call.path, call.headers["Proxy-Authorization"]) for call in server.calls] == [
        (server.url, "Basic YWRhOnNlY3JldA=="),
        ("/v1", None),
    ]
