from websockets.exceptions import InvalidStatus

from accounts.models import Token
from tests.harness.client import Socket


def handshake(server, headers):
    try:
        with Socket(server, headers) as socket:
            socket.settle()
    except InvalidStatus as refusal:
        return refusal.response.status_code
    return 101


def test_a_socket_needs_a_token_or_a_cookie_from_our_own_origin(site, client, ada):
    site.env["STEADYCHAT_PUBLIC_URL"] = "https://chat.example.org"
    server = site.serve("--no-worker")
    client.force_login(ada)
    cookie = {"Cookie": f"sessionid={client.session.session_key}"}
    let_in = [
        {"Authorization": f"Bearer {Token.issue(ada, 'A script')}"},
        cookie | {"Origin": server.url},
        cookie | {"Origin": "https://chat.example.org"},
    ]
    kept_out = [
        {},
        {"Origin": server.url},
        {"Origin": server.url, "Cookie": r'sessionid="\000 is a NUL in a cookie"'},
        cookie,
        cookie | {"Origin": "null"},
        cookie | {"Origin": "http://example.org"},
        cookie | {"Origin": "http://chat.example.org"},
        cookie | {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        cookie | {"Origin": server.url, "Authorization": "Bearer wrong"},
    ]

    assert [handshake(server, headers) for headers in let_in] == [101] * len(let_in)
    assert [handshake(server, headers) for headers in kept_out] == [403] * len(kept_out)
