import io

import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from conversations.imports.summary import ImportRefused
from conversations.models import text_of
from tests.conversations.imports.exports import (
    PRODUCTS,
    STORY,
    chain,
    chatgpt,
    claude,
    encoded,
    open_webui,
)
from tests.conversations.imports.importing import bring, held_by
from tests.harness.client import Client

GROWN = [*STORY, ("r", "a", "user", "Is it sweet?", "")]


@pytest.mark.parametrize("key", ["c", ""])
@pytest.mark.parametrize("product", PRODUCTS)
def test_importing_again_adds_only_what_is_new(ada, product, key):
    bring(ada, encoded(product(key=key)))

    summary = bring(ada, encoded(product(GROWN, key=key, current="r")))

    assert (summary.conversations, summary.messages, summary.already_here) == (0, 1, 3)
    assert held_by(ada)["Quinces"][0] == "Is it sweet?"


def test_a_conversation_can_be_continued_here_and_still_grow_there(engine, provider, ada):
    bring(ada, encoded(chatgpt()))
    client, conversation = Client(ada), ada.memberships.get().conversation_id
    client.succeed("PATCH", f"/api/conversations/{conversation}/", {"title": "Renamed"})
    reply = client.send("And a medlar?", conversation)
    (call := provider.next_call()).answer("Another.")
    client.ended(reply)

    bring(ada, encoded(chatgpt(GROWN, current="r")))

    told = [message["content"] for message in call.body["messages"] if message["role"] != "system"]
    assert told == [STORY[0][3], STORY[1][3], "And a medlar?"]
    current, messages = held_by(ada)["Renamed"]
    assert (current, messages[-1][:3]) == ("Another.", (STORY[1][3], "user", "Is it sweet?"))


def test_two_users_import_one_file_and_each_finds_their_own(ada, bob):
    for user in (ada, bob):
        bring(user, encoded(claude(title="Orchard"), claude(chain(2), key="d", title="")))

    for user in (ada, bob):
        for word, title in (("cafe", "Orchard"), ("orchard", "Orchard"), ("turn", "Turn 0")):
            found = Client(user).listing(f"/api/conversations/?q={word}")
            assert [each["title"] for each in found] == [title]
        assert user.messages.count() == 5


def test_a_long_conversation_is_written_in_several_batches(ada):
    counts = []

    bring(ada, encoded(chatgpt(chain(500), current="m499")), lambda: counts.append(ada.messages.count()))

    assert counts == list(range(20, 501, 20))
    assert text_of(ada.memberships.get().current.parts) == "Turn 499"


@pytest.mark.parametrize("change", [{"restricted": True}, {"is_active": False, "being_erased": True}])
def test_nothing_slips_in_behind_a_restriction_or_an_erasure(ada, change):
    with pytest.raises(ImportRefused):
        bring(ada, encoded(chatgpt(chain(500))), lambda: User.objects.update(**change))

    assert ada.messages.count() == 20


def test_what_retention_would_delete_at_once_is_skipped(ada, settings):
    settings.RETENTION_DAYS = 30

    assert bring(ada, encoded(chatgpt())).skipped == {"expired": 1}
    assert held_by(ada) == {}


def test_the_command_shows_progress_and_a_summary_and_refuses_a_wrong_file(ada, tmp_path):
    with_photo = open_webui()
    with_photo["chat"]["history"]["messages"]["q"]["files"] = [{"name": "pear.png"}]
    (file := tmp_path / "export").write_bytes(encoded(with_photo, {"title": "Bäd\x1b", "mapping": 1}))
    out, err = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True), io.StringIO()
    call_command("import_chats", "ada", file, stdout=out, stderr=err)

    assert err.getvalue().splitlines()[-1] == "Importing: 99%"
    assert out.buffer.getvalue().decode().splitlines() == [
        "Export: 'export'",
        "Conversations added: 1",
        "Messages added: 3",
        "Files and images left out: 1",
        "Conversations or files skipped: 1",
        "  'B\\xe4d\\x1b': It is damaged.",
        "Files that the export names but does not hold: 1",
        "  'pear.png' in 'Quinces'",
    ]
    file.write_text("{}")
    with pytest.raises(CommandError, match="holds no conversations"):
        call_command("import_chats", "ada", file)
