import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from conversations.models import MESSAGE_BYTES, Message
from tests.harness.client import Client, error_of, text_of


def send(client, conversation, text="Hello?", **fields):
    return client.request("POST", f"/api/conversations/{conversation}/messages/", {"text": text, **fields})


def test_a_send_stores_the_message_as_typed_and_a_queued_reply(owner, conversation):
    response = send(owner, conversation, "  Hello?\n")
    message, reply = response.json()["message"], response.json()["reply"]

    assert response.status_code == 201
    assert (text_of(message), message["parent"]) == ("  Hello?\n", None)
    assert (reply["status"], reply["parent"]) == ("queued", message["id"])
    assert owner.messages(conversation) == [message, reply]


def test_an_editor_can_send_and_a_viewer_or_an_outsider_cannot(editor, viewer, outsider, conversation):
    assert [send(client, conversation).status_code for client in (editor, viewer, outsider)] == [
        201,
        403,
        404,
    ]
    assert Message.objects.count() == 2


def test_the_same_id_again_gives_the_first_pair_even_after_a_regeneration(owner, conversation):
    key = str(uuid.uuid4())
    first = send(owner, conversation, "First", id=key).json()
    owner.succeed("POST", f"/api/messages/{first['reply']['id']}/regenerate/")

    again = send(owner, conversation, "Second", id=key.upper())

    assert again.status_code == 200
    assert (again.json()["message"], again.json()["reply"]["id"]) == (first["message"], first["reply"]["id"])


def test_an_id_is_private_to_its_sender_and_its_conversation(owner, editor, conversation):
    key, other = str(uuid.uuid4()), owner.conversation()
    sends = [(owner, conversation), (editor, conversation), (owner, other)]

    assert [send(*each, id=key).status_code for each in sends] == [201] * 3


def test_sends_at_the_same_moment_form_one_chain_and_repeats_store_nothing(site, ada):
    client = Client(ada, site.serve("--no-worker"))
    conversation, keys = client.conversation(), [str(uuid.uuid4()) for _ in range(4)]

    with ThreadPoolExecutor(8) as threads:
        statuses = list(threads.map(lambda key: send(client, conversation, id=key).status_code, keys * 2))

    messages = client.messages(conversation)
    assert sorted(statuses) == [200] * 4 + [201] * 4
    assert [each["parent"] for each in messages] == [None, *(each["id"] for each in messages[:7])]


def test_members_take_turns_on_one_branch(owner, editor, conversation):
    first = owner.send("One", conversation)

    assert send(editor, conversation).json()["message"]["parent"] == first["id"]


def test_an_edit_is_a_new_branch_that_moves_only_its_author(owner, editor, conversation):
    old = owner.send("One", conversation)
    before = owner.messages(conversation)

    edit = send(editor, conversation, "One, reworded", parent=None).json()

    assert owner.messages(conversation) == [*before, edit["message"], edit["reply"]]
    assert send(owner, conversation).json()["message"]["parent"] == old["id"]
    assert send(editor, conversation).json()["message"]["parent"] == edit["reply"]["id"]


def test_a_parent_from_another_conversation_is_refused(owner, conversation):
    assert error_of(send(owner, conversation, parent=owner.send()["id"])) == (400, "bad_request")
    assert owner.messages(conversation) == []


def test_only_a_model_on_offer_can_be_asked_for(owner, conversation):
    assert error_of(send(owner, conversation, model="local:/some/folder")) == (400, "unknown_model")
    assert owner.messages(conversation) == []
    assert send(owner, conversation, model="openai:scripted").status_code == 201


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("\n  Two\n\tlines ", "Two lines"),
        ("word " * 30, " ".join(["word"] * 12) + "…"),
        ("字" * 500, "字" * 60 + "…"),
    ],
    ids=["short", "long", "unbroken"],
)
def test_the_first_message_gives_the_title(owner, text, title):
    conversation = owner.send(text)["conversation"]
    owner.send("The second", conversation)

    assert owner.get(f"/api/conversations/{conversation}/")["title"] == title


@pytest.mark.parametrize("character", ["x", "é", "\x00"])
def test_a_message_may_take_one_mebibyte_as_it_was_sent_and_no_more(owner, conversation, character):
    longest = character * (MESSAGE_BYTES // len(character.encode()))

    assert error_of(send(owner, conversation, longest + "x")) == (413, "too_large")
    assert owner.messages(conversation) == []
    assert send(owner, conversation, longest).status_code == 201


@pytest.mark.parametrize(
    ("limit", "error"),
    [
        ("max_per_user", (429, "too_many")),
        ("max_per_lane", (429, "too_many")),
        ("max_queued", (503, "server_full")),
    ],
)
def test_a_send_over_a_limit_stores_nothing_and_works_later(owner, conversation, settings, limit, error):
    settings.STREAMS = settings.STREAMS | {limit: 1}
    first = owner.send("One", conversation, id=(key := str(uuid.uuid4())))

    refused = send(owner, conversation)

    assert (error_of(refused), Message.objects.count()) == (error, 2)
    assert int(refused.headers["Retry-After"]) > 0
    assert send(owner, conversation, id=key).status_code == 200
    owner.stop(first)
    assert send(owner, conversation).json()["message"]["parent"] == first["id"]


def test_a_long_list_of_files_is_refused_for_its_length_and_a_wrong_one_for_its_first_item(
    owner, conversation
):
    too_long, wrong = (send(owner, conversation, attachments=[0] * count) for count in (100_000, 10))

    assert error_of(too_long) == (400, "too_many_files")
    assert wrong.json()["error"]["message"] == "attachments: Must be a valid UUID."


def test_a_body_with_too_many_values_is_refused_before_it_is_parsed(owner):
    body = b'{"ignored":[' + b"{}," * 500_000 + b"{}]}"

    response = owner.request("POST", "/api/conversations/", raw=body)

    assert (response.status_code, "500,000 JSON values" in response.json()["error"]["message"]) == (400, True)
