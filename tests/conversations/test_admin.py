import pytest
from django.contrib.admin.models import LogEntry

from accounts.models import User
from conversations.models import Conversation, Message

LIST = "/admin/conversations/conversation/"


@pytest.fixture
def staff(client, root, owner, conversation):
    owner.send("A secret", conversation)
    client.force_login(root)
    return client


@pytest.mark.parametrize("page", ["", "?q=ada", "{}/change/", "{}/delete/", "{}/history/"])
def test_staff_see_a_conversation_but_nothing_said_in_it(staff, conversation, page):
    text = staff.get(LIST + page.format(conversation)).text

    assert conversation in text
    assert "Plans" not in text
    assert "A secret" not in text


@pytest.mark.parametrize(
    "lookup", ["title__startswith", "title_key__contains", "messages__text_key__contains"]
)
def test_staff_cannot_find_out_what_was_said_by_filtering(staff, lookup):
    assert staff.get(LIST, {lookup: "p"}).status_code == 400


def test_the_api_gives_an_administrator_no_more_than_an_outsider(staff, conversation):
    assert staff.get(f"/api/conversations/{conversation}/messages/").status_code == 404


def test_staff_can_delete_one_with_a_reply_under_way_and_the_log_keeps_no_title(staff, conversation):
    staff.post(f"{LIST}{conversation}/delete/", {"post": "yes"})

    assert not Message.objects.exists()
    assert LogEntry.objects.get().object_repr == f"Conversation {conversation}"


def test_staff_can_delete_several_at_once(staff, owner, conversation):
    chosen, kept = [conversation, owner.send()["conversation"]], owner.conversation()

    staff.post(LIST, {"action": "delete_selected", "_selected_action": chosen, "post": "yes"})

    assert str(Conversation.objects.get().pk) == kept


@pytest.mark.parametrize("flag", ["legal_hold", "restricted"])
def test_deleting_one_that_must_be_kept_is_refused_with_the_reason(staff, ada, outsider, conversation, flag):
    chosen = [outsider.conversation(), conversation]
    User.objects.filter(pk=ada.pk).update(**{flag: True})

    one = staff.post(f"{LIST}{conversation}/delete/", {"post": "yes"}, follow=True)
    both = staff.post(
        LIST, {"action": "delete_selected", "_selected_action": chosen, "post": "yes"}, follow=True
    )

    for response in (one, both):
        assert f"a restriction keeps what is in it. (Conversation {conversation})" in response.text
    assert Conversation.objects.count() == 2
    assert not LogEntry.objects.exists()
