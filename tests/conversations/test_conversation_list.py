import uuid

import pytest

from tests.harness.client import error_of

PATH = "/api/conversations/"


def titles(client, query=""):
    return [each["title"] for each in client.listing(PATH + query)]


def test_whoever_creates_a_conversation_owns_it(owner):
    response = owner.request("POST", PATH, {"title": "Plans"})

    assert response.status_code == 201
    assert response.json().items() >= {"title": "Plans", "role": "owner", "shared": False}.items()
    assert owner.listing(PATH) == [response.json()]


def test_a_conversation_needs_no_body(owner):
    assert owner.succeed("POST", PATH)["title"] == ""


def test_the_same_id_again_gives_the_same_conversation_to_its_owner_only(owner, outsider):
    body = {"id": str(uuid.uuid4())}
    first, again, other = (client.request("POST", PATH, body) for client in (owner, owner, outsider))

    assert [each.status_code for each in (first, again, other)] == [201, 200, 201]
    assert first.json() == again.json() != other.json()


def test_members_list_it_with_their_own_role_and_outsiders_do_not(owner, editor, viewer, outsider):
    roles = [[each["role"] for each in client.listing(PATH)] for client in (owner, editor, viewer, outsider)]

    assert roles == [["owner"], ["editor"], ["viewer"], []]


def test_a_message_moves_its_conversation_to_the_top_for_every_member(owner, editor, conversation):
    owner.conversation(title="Later")
    assert titles(owner) == ["Later", "Plans"]

    editor.send("News", conversation)

    assert titles(owner) == ["Plans", "Later"]


def test_pages_hold_every_conversation_once(owner):
    for number in range(53):
        owner.conversation(title=str(number))

    assert len(owner.get(PATH)["results"]) == 50
    assert titles(owner) == [str(number) for number in reversed(range(53))]


def test_a_page_takes_the_same_number_of_queries_however_long(owner, django_assert_max_num_queries):
    for _ in range(6):
        owner.send()

    with django_assert_max_num_queries(4):
        assert len(owner.listing(PATH)) == 6


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("plans", ["Plans"]),
        ("STRASSE", ["Plans"]),
        ("ÉCOLE", ["Plans"]),
        ("e\u0301cole", ["Plans"]),
        ("%25", ["100%"]),
        ("_", []),
        ("absent", []),
    ],
)
def test_search_reads_titles_and_text_literally_in_any_case(owner, conversation, query, found):
    owner.send("Die Straße zur école", conversation)
    owner.conversation(title="100%")

    assert titles(owner, f"?q={query}") == found


def test_search_finds_only_what_the_caller_may_read(owner, viewer, outsider, conversation):
    owner.send("A secret", conversation)

    assert (titles(viewer, "?q=secret"), titles(outsider, "?q=secret")) == (["Plans"], [])


def test_an_archived_conversation_is_listed_only_on_request_or_by_a_search(owner, conversation):
    owner.succeed("PATCH", f"{PATH}{conversation}/", {"archived": True})

    assert titles(owner) == []
    assert titles(owner, "?archived=true") == titles(owner, "?q=plans") == ["Plans"]


def test_a_title_that_is_too_long_is_refused(owner):
    assert error_of(owner.request("POST", PATH, {"title": "x" * 201})) == (400, "bad_request")
    assert titles(owner) == []
