"""Whatever a request holds, it gets an answer that is not a 500, and a refusal stores nothing."""

import base64
import json
from urllib.parse import urlencode

import pytest
import requests
from django.test import Client as Browser

from conversations.models import Conversation, Member, Message
from tests.harness.client import Client, error_of, text_of
from tests.harness.waiting import PATIENCE

LIST = "/api/conversations/"
UNSTORABLE, STORED = "a\x00b\ud800c\udfff", "a�b�c�"
NOT_TEXT = [7, True, ["x"], {"x": 1}]
NOT_AN_ID = [*NOT_TEXT, "x", UNSTORABLE]
NOT_A_FLAG = [None, 1, "yes", [], {}]
# For each route that takes a body: one that is good, and for each field the values that spoil it.
WRITES = {
    ("POST", LIST): ({}, {"title": [*NOT_TEXT, None], "id": NOT_AN_ID}),
    ("PATCH", LIST + "{conversation}/"): (
        {},
        {"title": NOT_TEXT, "current": NOT_AN_ID}
        | dict.fromkeys(["pinned", "archived", "unread"], NOT_A_FLAG),
    ),
    ("POST", LIST + "{conversation}/members/"): (
        {"username": "bob", "role": "viewer"},
        {"username": [*NOT_AN_ID, None], "role": [*NOT_AN_ID, None, ""]},
    ),
    ("POST", LIST + "{conversation}/messages/"): (
        {"text": "Hello?"},
        {
            "text": [*NOT_TEXT, None, "", " \n\u3000"],
            "id": NOT_AN_ID,
            "parent": NOT_AN_ID,
            "model": NOT_TEXT,
        },
    ),
    ("POST", "/api/messages/{id}/regenerate/"): ({}, {"model": NOT_TEXT}),
}
MALFORMED = [b"{", b"[]", b"null", b'"text"', b"\xff\xfe\xfd", b"\x00", b"[" * 100_000, b"9" * 5000]


@pytest.fixture
def api(ada):
    return Client(ada)


def stored():
    return [list(model.objects.order_by("pk").values()) for model in (Conversation, Member, Message)]


@pytest.mark.parametrize(("method", "route"), WRITES)
def test_malformed_json_and_wrong_types_are_refused_and_store_nothing(api, bob, method, route):
    good, spoilers = WRITES[method, route]
    spoilt = [json.dumps(good | {field: value}) for field, values in spoilers.items() for value in values]
    path = route.format(**api.send())
    before = stored()

    for body in MALFORMED + spoilt:
        assert error_of(api.request(method, path, raw=body)) == (400, "bad_request"), body[:99]

    assert stored() == before
    assert api.request(method, path, good | {"an unknown field": 1}).status_code < 300


def test_an_error_names_its_field(api):
    assert api.request("POST", LIST, {"title": 7}).json()["error"]["message"].startswith("title: ")


def test_a_wrong_address_method_or_format_gets_the_usual_error_object(api):
    form = Browser(headers=api.headers).post(LIST, {"title": "A form"})

    assert error_of(form) == (415, "unsupported_media_type")
    assert error_of(api.request("PUT", LIST)) == (405, "method_not_allowed")
    for path in ("/api/nothing/", f"{LIST}7/", f"{LIST}%00/", f"{LIST}%ED%A0%80/"):
        assert error_of(api.request("GET", path)) == (404, "not_found")


def test_a_write_without_its_last_slash_is_not_redirected_into_a_read(api):
    assert error_of(api.request("POST", LIST.rstrip("/"))) == (404, "not_found")


@pytest.mark.parametrize("route", [LIST, LIST + "{conversation}/messages/", "/api/streams/"])
def test_a_made_up_page_cursor_is_refused(api, route):
    path = route.format(**api.send())
    contents = [{"p": "x"}, {"p": "\x00"}, {"o": "-1"}, {"p": "2026-13-45 00:00"}]

    for cursor in ["x", "é", *(base64.b64encode(urlencode(each).encode()) for each in contents)]:
        assert error_of(api.request("GET", f"{path}?{urlencode({'cursor': cursor})}")) == (400, "bad_request")


@pytest.mark.parametrize("route", [LIST, LIST + "{conversation}/messages/"])
@pytest.mark.parametrize("position", ["0001-01-01 00:00+23:59", "2026-01-01 00:00+23:59", "9" * 30])
def test_a_page_cursor_that_the_database_cannot_hold_breaks_nothing(api, route, position):
    query = urlencode({"cursor": base64.b64encode(urlencode({"p": position}).encode())})

    assert api.request("GET", f"{route.format(**api.send())}?{query}").status_code in (200, 400)


def test_nul_and_lone_surrogates_in_messages_and_titles_are_replaced(api):
    from_message = api.send(UNSTORABLE)["conversation"]
    api.conversation(title=UNSTORABLE)
    api.succeed("PATCH", f"{LIST}{api.conversation()}/", {"title": UNSTORABLE})

    assert text_of(api.messages(from_message)[0]) == STORED
    assert [each["title"] for each in api.listing(f"{LIST}?q=a%00b")] == [STORED] * 3


@pytest.mark.parametrize("text", ["%00", "%ED%A0%80", "%FF"])
@pytest.mark.parametrize(
    "path",
    [
        *(f"{LIST}?q=", f"{LIST}?pinned=", "/accounts/login/?next=/", "/static/", "/c/"),
        *("/admin/accounts/user/?username=", "/admin/accounts/user/"),
    ],
)
def test_nul_and_broken_text_in_an_address_break_nothing(client, root, path, text):
    client.force_login(root)

    assert client.get(path + text).status_code < 500


@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": "Bearer \x00\xed\xa0\x80"},
        {"Authorization": "Bearer "},
        {"Cookie": r'sessionid="\000 is a NUL in a cookie"'},
        {"Cookie": "sessionid=\xed\xa0\x80 is a surrogate"},
    ],
)
def test_nul_and_broken_text_in_credentials_are_just_wrong_credentials(client, db, headers):
    assert error_of(client.get(LIST, headers=headers)) == (401, "not_authenticated")


@pytest.mark.parametrize("field", ["login", "password"])
@pytest.mark.parametrize(
    ("charset", "text"),
    [("utf-8", b"a\x00"), ("utf-8", b"\xed\xa0\x80"), ("utf-7", b"+2AA-"), ("hex", b"00")],
)
def test_nul_and_lone_surrogates_in_the_sign_in_form_are_a_failed_sign_in(client, ada, field, charset, text):
    body = b"".join(
        b'--cut\r\nContent-Disposition: form-data; name="%b"\r\n\r\n%b\r\n' % (name.encode(), value)
        for name, value in ({"login": b"ada", "password": b"a guess"} | {field: text}).items()
    )
    kind = f"multipart/form-data; boundary=cut; charset={charset}"

    assert client.generic("POST", "/accounts/login/", body + b"--cut--", kind).context["form"].errors


def test_the_real_server_reads_chunked_bodies_and_refuses_huge_ones_and_odd_headers(site, ada):
    api = Client(ada, site.serve("--no-worker"))

    def post(body, kind="application/json"):
        headers = api.headers | {"Content-Type": kind}
        return requests.post(api.server.url + LIST, body, headers=headers, timeout=PATIENCE)

    assert post(iter([b'{"title": ', b'"In chunks"}'])).json()["title"] == "In chunks"
    assert error_of(post(b" " * 9 * 2**20)) == (413, "too_large")
    for parameter in ("charset=hex", "charset=\x00", "charset*=utf-8''%00", "charset*=unknown''%41"):
        assert post(b"{", f"application/json; {parameter}").status_code == 400, parameter
    assert Conversation.objects.count() == 1
