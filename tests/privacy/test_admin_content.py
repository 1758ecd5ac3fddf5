import pytest

from accounts.models import User
from privacy.models import AuditEntry
from tests.harness.client import Client
from tests.privacy.permits import REASON

pytestmark = pytest.mark.django_db(transaction=True)

CONVERSATIONS = "/admin/conversations/conversation/"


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
