import pytest

from accounts.models import User
from assistant.actions.instructions import ASSISTANTS
from assistant.models import INSTRUCTIONS_CHARACTERS, SavedAssistant
from tests.assistant.chat_models import add_model
from tests.assistant.test_catalog import offered
from tests.harness.client import Client, error_of

LIST = "/api/assistants/"
POET = {"name": "Poet", "instructions": "Rhyme."}


def test_the_owner_saves_changes_and_deletes_an_assistant(ada, research):
    add_model()
    client = Client(ada)

    saved = client.succeed("POST", LIST, POET | {"name": " A\npoet\0", "model": "house:big"})
    assert (saved["name"], saved["model"], saved["group"]) == ("A poet\ufffd", "house:big", None)
    changed = client.succeed("PATCH", path := f"{LIST}{saved['id']}/", {"group": "Research", "model": None})
    assert changed == saved | {
        "group": "Research",
        "model": None,
        "model_key": None,
        "model_label": "scripted",
    }
    assert client.listing(LIST) == [client.get(path)] == [changed]

    client.succeed("DELETE", path)
    assert client.listing(LIST) == []


def test_a_member_of_the_group_only_reads_it_and_for_an_outsider_it_does_not_exist(critic, bob, eve):
    path = f"{LIST}{critic.pk}/"

    seen = Client(bob).get(path)

    assert (seen["instructions"], seen["owner"]["username"], seen["mine"]) == ("Find faults.", "ada", False)
    for user, statuses in (bob, [200, 403, 403]), (eve, [404, 404, 404]):
        tried = [Client(user).request(method, path, POET) for method in ("GET", "PATCH", "DELETE")]
        assert [response.status_code for response in tried] == statuses
    assert (Client(eve).listing(LIST), offered(eve)) == ([], ["openai:scripted"])


@pytest.mark.parametrize(
    "change",
    [
        lambda ada, bob: User.objects.filter(pk=ada.pk).update(restricted=True),
        lambda ada, bob: User.objects.filter(pk=ada.pk).update(is_active=False),
        lambda ada, bob: ada.groups.clear(),
        lambda ada, bob: bob.groups.clear(),
        lambda ada, bob: ada.groups.get().delete(),
    ],
    ids=["owner restricted", "owner deactivated", "owner left", "member left", "group deleted"],
)
def test_sharing_ends(critic, ada, bob, change):
    assert offered(bob) == ["openai:scripted", f"assistant:{critic.pk}"]

    change(ada, bob)

    assert (Client(bob).listing(LIST), offered(bob)) == ([], ["openai:scripted"])


def test_a_bad_field_is_named_and_nothing_is_saved(critic, eve, research):
    add_model(groups=[research])
    own = Client(eve).succeed("POST", LIST, POET)
    bad = [
        *(("name", name) for name in (" ", "x" * 101, 5, None)),
        *(("instructions", words) for words in ("", "x" * (INSTRUCTIONS_CHARACTERS + 1))),
        *(("model", model) for model in ("house:big", f"assistant:{own['id']}", [])),
        *(("group", group) for group in ("Research", "Nobody's", research.pk)),
    ]

    for field, value in bad:
        for method, path in ("POST", LIST), ("PATCH", f"{LIST}{own['id']}/"):
            response = Client(eve).request(method, path, POET | {field: value})
            assert response.status_code == 400
            assert response.json()["error"]["message"].startswith(f"{field}: ")

    assert Client(eve).listing(LIST) == [own]


def test_their_number_is_limited_for_each_owner(ada, bob):
    SavedAssistant.objects.bulk_create(SavedAssistant(owner=ada, **POET) for _ in range(ASSISTANTS - 1))
    Client(ada).succeed("POST", LIST, POET)

    refusal = Client(ada).request("POST", LIST, POET)

    assert refusal.json()["error"]["message"] == "You can save 100 assistants. Delete one first."
    assert len(Client(ada).listing(LIST)) == ASSISTANTS
    assert Client(bob).request("POST", LIST, POET).status_code == 201


def test_a_restricted_owner_reads_but_does_not_write(critic, ada):
    User.objects.filter(pk=ada.pk).update(restricted=True)
    client, path = Client(ada), f"{LIST}{critic.pk}/"

    for method, address in ("POST", LIST), ("PATCH", path), ("DELETE", path), ("PATCH", "/api/preferences/"):
        assert error_of(client.request(method, address, POET)) == (403, "forbidden")
    assert client.get(path)["name"] == "Critic"


def test_a_legal_hold_keeps_the_words_but_not_the_sharing(critic, ada):
    User.objects.filter(pk=ada.pk).update(legal_hold=True)
    client, path = Client(ada), f"{LIST}{critic.pk}/"

    for method, body in ("PATCH", {"name": "Fan"}), ("PATCH", {"instructions": "Praise."}), ("DELETE", None):
        assert error_of(client.request(method, path, body)) == (409, "preserved")
    kept = client.succeed("PATCH", path, {"name": "Critic", "group": None})

    assert (kept["name"], kept["instructions"], kept["group"]) == ("Critic", "Find faults.", None)
