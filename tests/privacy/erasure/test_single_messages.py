import pytest
from django.db.models.signals import post_save
from django.utils import timezone

from accounts.models import User
from conversations.models import Conversation, Message
from conversations.titles import set_title
from privacy.audit import COMMAND
from privacy.erasure.content import erase_content
from privacy.models import AuditEntry, Export
from tests.privacy.erasure.refusals import refusal
from tests.privacy.everything import conversation_of, places_that_hold, say
from tests.privacy.locks import FREE, HELD, locks_when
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

    assert erase_content(COMMAND, messages=[his.pk], titles_of=[titled]) == 2
    finish_deleting()

    assert (Message.objects.get(), title_of(shared), title_of(titled)) == (kept, ("Hers", ada.pk), ("", None))
    assert list(AuditEntry.objects.order_by("action").values_list("action", "subject", "detail")) == [
        ("erase_message", bob.pk, {"message": str(his.pk)}),
        ("erase_title", ada.pk, {"conversation": str(titled)}),
    ]
    assert (Export.objects.get().user, told(ada, titled), places_that_hold("quokka")) == (eve, True, set())


@pytest.mark.parametrize("flag", ["legal_hold", "restricted"])
def test_nothing_is_erased_if_one_of_the_authors_is_preserved(ada, bob, flag):
    hers, his = (say(user, conversation_of(user, title="Work")) for user in (ada, bob))
    User.objects.filter(pk=bob.pk).update(**{flag: True})

    for chosen in ({"messages": [hers.pk, his.pk]}, {"titles_of": [his.conversation_id]}):
        assert refusal(erase_content, COMMAND, **chosen) == (
            "Nothing was erased: one of the authors is under a legal hold or a restriction."
        )
    assert (Message.objects.count(), erase_content(COMMAND, messages=[hers.pk])) == (2, 1)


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

    erase_content(COMMAND, messages=[said[erased].pk])

    assert title_of(shared) == (afterwards, ada.pk if afterwards else None)


def test_messages_of_several_conversations_each_leave_their_own(ada):
    said = [say(ada, conversation_of(ada, title="Words")) for _ in range(2)]

    erase_content(COMMAND, messages=[message.pk for message in said])

    assert list(Conversation.objects.values_list("title", "members__current")) == [("", None)] * 2


@pytest.mark.postgres
def test_the_author_and_the_conversation_are_held_meanwhile(ada, bob):
    message = say(ada, conversation_of(ada))

    with locks_when(post_save, AuditEntry, ada, message.conversation, bob) as locks:
        erase_content(COMMAND, messages=[message.pk])

    assert locks == [HELD, HELD, FREE]
