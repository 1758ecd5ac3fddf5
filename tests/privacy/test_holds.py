import pytest

from accounts.models import User
from assistant import catalog
from assistant.history.prompt_builder import PromptBuilder
from conversations.models import Message
from privacy import holds
from privacy.audit import COMMAND, Actor
from privacy.erasure.account import erase_user
from privacy.errors import PrivacyError
from privacy.models import AuditEntry, Channel
from streams.errors import NoSuchStream
from streams.readers.reader import check_join
from tests.conversations.writing import write
from tests.harness.client import Client, error_of, text_of
from tests.privacy.everything import conversation_of, exchange, export_of, unpacked

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_legal_hold_blocks_erasure_and_says_so_until_it_is_lifted(ada):
    holds.set_legal_hold(ada.pk, COMMAND, on=True)
    with pytest.raises(PrivacyError, match="legal hold"):
        erase_user(ada.pk, COMMAND)
    assert Client(ada).send()

    holds.set_legal_hold(ada.pk, COMMAND, on=False)

    assert erase_user(ada.pk, COMMAND).finished_at
    assert list(AuditEntry.objects.order_by("at").values_list("action", flat=True)) == [
        "hold",
        "release",
        "erase",
    ]


def test_a_hold_comes_too_late_once_the_erasure_has_begun(ada):
    User.objects.update(being_erased=True)

    with pytest.raises(PrivacyError, match="being erased"):
        holds.set_legal_hold(ada.pk, COMMAND, on=True)


@pytest.mark.parametrize("keep", [holds.set_legal_hold, holds.set_restriction])
def test_nobody_can_delete_a_conversation_with_kept_words_in_it(ada, bob, keep):
    written_in, only_joined = conversation_of(bob, ada, title="His"), conversation_of(bob, ada, title="His")
    exchange(ada, written_in, "Hers", "For her")
    keep(ada.pk, COMMAND, on=True)

    refused = Client(bob).request("DELETE", f"/api/conversations/{written_in}/")

    assert (error_of(refused), Message.objects.count()) == ((409, "preserved"), 2)
    assert Client(bob).request("DELETE", f"/api/conversations/{only_joined}/").status_code == 204


def test_a_kept_title_keeps_its_own_conversation_and_no_other(ada, bob):
    titled, other = conversation_of(bob, ada), conversation_of(bob, ada)
    Client(ada).succeed("PATCH", f"/api/conversations/{titled}/", {"title": "Hers"})
    exchange(bob, other, "His", "For him")
    holds.set_legal_hold(ada.pk, COMMAND, on=True)

    deletions = [Client(bob).request("DELETE", f"/api/conversations/{each}/") for each in (titled, other)]

    assert [response.status_code for response in deletions] == [409, 204]


@pytest.fixture
def restricted(ada, bob):
    """Ada's exchange in a conversation with Bob, still in flight when she is restricted."""
    sent = exchange(ada, conversation_of(ada, bob), "Quokka?", "Quokka!", live=True)
    holds.set_restriction(ada.pk, COMMAND, on=True)
    return sent


def test_a_restricted_user_can_read_and_export_but_not_write(ada, restricted):
    client, conversation = Client(ada), restricted.reply.conversation_id

    seen = [(text_of(each), each["status"]) for each in client.messages(conversation)]

    assert seen == [("Quokka?", "complete"), ("Quokka!", "canceled")]
    assert check_join(ada.pk, restricted.reply.pk, 0).ended
    assert "Quokka!" in unpacked(export_of(ada))
    for path in (
        "conversations",
        f"conversations/{conversation}/messages",
        f"messages/{restricted.reply.pk}/regenerate",
    ):
        assert error_of(client.request("POST", f"/api/{path}/", {"text": "More"})) == (403, "forbidden")


def test_restricted_words_reach_no_member_no_search_and_no_model_until_it_is_lifted(ada, bob, restricted):
    client, conversation = Client(bob), restricted.reply.conversation_id
    later = exchange(bob, conversation, "His", "For him").reply

    seen = [client.messages(conversation), client.listing("/api/conversations/")]

    assert "Quokka" not in str(
        [seen, PromptBuilder(later, catalog.find(later.model, later.author_id)).fit(10**6)]
    )
    assert seen[0][0]["metadata"] == {"withheld": True}
    assert client.listing("/api/conversations/?q=quokka") == []
    assert client.request("POST", f"/api/messages/{restricted.reply.pk}/regenerate/").status_code == 403
    with pytest.raises(NoSuchStream):
        check_join(bob.pk, restricted.reply.pk, 0)
    holds.set_restriction(ada.pk, COMMAND, on=False)
    assert (
        text_of(client.messages(conversation)[0])
        == PromptBuilder(later, catalog.find(later.model, later.author_id)).fit(10**6).messages[0].text
        == "Quokka?"
    )


@pytest.mark.parametrize("keep", [holds.set_legal_hold, holds.set_restriction])
def test_a_kept_title_cannot_be_replaced_and_nobody_lifts_their_own_hold(ada, bob, keep):
    conversation = conversation_of(ada, bob, title="Hers")
    keep(ada.pk, COMMAND, on=True)

    renaming = Client(bob).request("PATCH", f"/api/conversations/{conversation}/", {"title": "His"})

    assert error_of(renaming) == (409, "preserved")
    with pytest.raises(PrivacyError, match="Someone else"):
        keep(ada.pk, Actor(Channel.ADMIN, ada), on=False)


def test_only_its_owner_can_erase_a_restricted_account(ada, restricted):
    with pytest.raises(PrivacyError, match="only its owner"):
        erase_user(ada.pk, COMMAND)

    assert erase_user(ada.pk, Actor(Channel.SETTINGS, ada)).finished_at


def test_words_that_are_restricted_while_a_reply_waits_go_into_no_later_call(engine, provider, ada, bob):
    write(Client(ada), conversation := conversation_of(ada, bob), "Quokka?", "Quokka!")
    Client(bob).send("His", conversation)
    (first := provider.next_call()).say("So far")

    holds.set_restriction(ada.pk, COMMAND, on=True)
    first.drop()

    assert ["Quokka" in str(call.body) for call in (first, provider.next_call())] == [True, False]
