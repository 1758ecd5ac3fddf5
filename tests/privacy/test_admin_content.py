import uuid

import pytest

from accounts.models import User
from conversations.models import Conversation, Message
from privacy.models import AuditEntry
from tests.harness.client import Client
from tests.privacy.permits import REASON

pytestmark = pytest.mark.django_db(transaction=True)

CONVERSATIONS = "/admin/conversations/conversation/"
SEARCH = f"{CONVERSATIONS}search/"
ERASE = f"{SEARCH}erase/"


@pytest.fixture
def staff(client, root):
    client.force_login(root)
    return client


@pytest.fixture
def conversation(ada):
    author = Client(ada)
    conversation = author.conversation(title="About Zenobia")
    author.send("Zenobia is <b>late</b>", conversation)
    return conversation


@pytest.fixture
def ticked(conversation):
    return {"messages": Message.objects.get(role="user").pk, "titles": conversation}


def test_reading_shows_words_as_text_and_is_audited(staff, root, ada, conversation):
    page = staff.post(f"{CONVERSATIONS}{conversation}/read/", REASON, follow=True).text

    assert "About Zenobia" in page
    assert "Zenobia is &lt;b&gt;late&lt;/b&gt;" in page
    assert AuditEntry.objects.values_list("actor", "subject").get(action="read") == (root.pk, ada.pk)


def test_a_restricted_authors_words_are_withheld(staff, ada, conversation):
    User.objects.filter(pk=ada.pk).update(restricted=True)

    page = staff.post(f"{CONVERSATIONS}{conversation}/read/", REASON, follow=True).text

    assert "This message is hidden" in page
    assert "Zenobia" not in page


def test_a_long_conversation_is_read_page_by_page(staff, conversation, monkeypatch):
    monkeypatch.setattr("privacy.content.reading.MESSAGES_PER_PAGE", 1)
    read = f"{CONVERSATIONS}{conversation}/read/"
    staff.post(read, REASON)

    later = staff.get(read, {"after": staff.get(read).context["more_after"]}).text

    assert "Reply to ada" in later
    assert "Zenobia is" not in later
    assert staff.get(read, {"after": "soon"}).status_code == 400


def test_the_search_finds_messages_and_titles_by_post_only(staff, conversation):
    assert "Zenobia" not in staff.get(SEARCH, {"name": "zenobia"}).text

    page = staff.post(SEARCH, {"name": "zenobia"}).text

    assert "About Zenobia" in page
    assert "Zenobia is &lt;b&gt;late" in page
    assert "The search stopped" not in page


def test_the_search_says_when_it_reached_its_limit(staff, conversation, monkeypatch):
    monkeypatch.setattr("privacy.content.search.MOST_HITS", 2)

    assert "The search stopped at 2 results" in staff.post(SEARCH, {"name": "zenobia"}).text


@pytest.mark.parametrize(
    ("name", "answer"),
    [("z", "2 to 200"), ("", "required"), ("a\x00b", "Null characters"), ("nobody", "Nothing was found")],
)
def test_a_fruitless_search_says_why(staff, name, answer):
    assert answer in staff.post(SEARCH, {"name": name}).text


def test_ticked_ones_are_erased_only_after_a_confirmation(staff, ticked):
    assert "1 message" in staff.post(ERASE, ticked).text
    assert Message.objects.count() == 2

    response = staff.post(ERASE, ticked | {"confirmed": "yes"}, follow=True)

    assert "2 items were erased." in response.text
    assert Message.objects.get().role == "assistant"
    assert Conversation.objects.get().title == ""


def test_a_held_authors_words_are_kept_with_the_reason(staff, ada, ticked):
    User.objects.filter(pk=ada.pk).update(legal_hold=True)

    assert "under a legal hold" in staff.post(ERASE, ticked | {"confirmed": "yes"}, follow=True).text
    assert Message.objects.count() == 2


@pytest.mark.parametrize("ids", [[], ["nonsense"], [uuid.UUID(int=1)]], ids=["none", "malformed", "unknown"])
def test_ticks_that_lead_nowhere_erase_nothing(staff, ids):
    assert "Nothing was erased" in staff.post(ERASE, {"messages": ids, "confirmed": "yes"}, follow=True).text
