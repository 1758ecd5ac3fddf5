import pytest
from django.utils import timezone

from conversations.models import Conversation, Message
from conversations.titles import set_title
from privacy.models import AuditEntry, Export
from tests.privacy.cases.officer import erase_in_a_case
from tests.privacy.everything import conversation_of, places_that_hold, say
from tests.privacy.working import finish_deleting


def title_of(conversation):
    return Conversation.objects.values_list("title", "title_author").get(pk=conversation)


def test_only_the_chosen_go_each_on_the_record_and_their_authors_exports_with_them(
    ada, bob, eve, notices, told
):
    shared, titled = conversation_of(ada, bob, title="Hers"), conversation_of(ada, title="Quokka")
    kept, his = say(ada, shared), say(bob, shared, "Quokka")
    for user in (ada, bob, eve):
        Export.objects.create(user=user, status="ready", expires_at=timezone.now())
    notices.clear()

    assert erase_in_a_case(his, Conversation(pk=titled)).erased == 2
    finish_deleting()

    assert (Message.objects.get(), title_of(shared), title_of(titled)) == (kept, ("Hers", ada.pk), ("", None))
    assert list(
        AuditEntry.objects.order_by("action").values_list("action", "subject", "detail__conversation")
    ) == [
        ("erase_message", bob.pk, str(shared)),
        ("erase_title", ada.pk, str(titled)),
    ]
    assert (
        Export.objects.exclude(status="gone").get().user,
        told(ada, titled),
        places_that_hold("quokka"),
    ) == (eve, True, set())


@pytest.mark.parametrize(
    ("title", "erased", "afterwards"),
    [
        ("A model's words", "Opening", ""),
        ("Second", "Second", ""),
        ("Typed", "Second", "Typed"),
        ("Typed", "Greeting", "Typed"),
        ("His", "His", "His"),
    ],
)
def test_a_title_goes_with_the_message_that_it_may_come_from(ada, bob, title, erased, afterwards):
    shared = conversation_of(ada, bob)
    set_title(Conversation.objects.get(), title, ada.pk, typed=title == "Typed")
    said = {"Greeting": say(ada, shared, "Greeting", "assistant")}
    said |= {
        text: say(user, shared, text) for user, text in ((ada, "Opening"), (ada, "Second"), (bob, "His"))
    }

    erase_in_a_case(said[erased])

    assert title_of(shared) == (afterwards, ada.pk if afterwards else None)


def test_messages_of_several_conversations_each_leave_their_own(ada):
    said = [say(ada, conversation_of(ada, title="Words")) for _ in range(2)]

    erase_in_a_case(*said)

    assert list(Conversation.objects.values_list("title", "members__current")) == [("", None)] * 2
