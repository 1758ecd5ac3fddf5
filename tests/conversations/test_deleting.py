"""A user deletes one message of their own."""

import pytest

from accounts.models import User
from conversations import actions, titles
from conversations.models import Conversation
from tests.conversations.test_download import read
from tests.harness.client import Client, error_of, text_of
from tests.privacy.everything import conversation_of, exchange, say


def delete(user, message):
    return Client(user).request("DELETE", f"/api/messages/{message.pk}/")


def shown(user, conversation):
    """The user's branch, with a dash for each mark of a gap."""
    branch = Client(user).listing(f"/api/conversations/{conversation}/branch/")[::-1]
    return ["-" * each["removed_before"] + text_of(each) + "-" * each["removed_after"] for each in branch]


@pytest.fixture
def chat(ada, bob):
    return conversation_of(ada, bob)


def test_a_guest_deletes_their_message_with_every_answer_and_later_ones_stay(ada, bob, chat):
    exchange(ada, chat, "One", "1")
    doomed = exchange(bob, chat, "Two", "2")
    again = Client(ada).succeed("POST", f"/api/messages/{doomed.reply.pk}/regenerate/")["reply"]
    Client(ada).stop(again)
    exchange(ada, chat, "Three", "3")
    actions.share(ada, chat, "bob", "viewer")

    assert delete(bob, doomed.message).status_code == 204

    assert shown(ada, chat) == ["One", "1", "-Three", "3"]
    assert len(Client(bob).messages(chat)) == 4
    assert delete(bob, doomed.message).status_code == 404


def test_the_gap_is_marked_at_the_end_and_in_an_empty_chat(ada, chat):
    first, second = exchange(ada, chat, "One", "1"), exchange(ada, chat, "Two", "2")

    delete(ada, second.message)
    assert shown(ada, chat) == ["One", "1-"]
    delete(ada, first.reply)
    assert shown(ada, chat) == ["One-"]
    assert not Client(ada).get(f"/api/conversations/{chat}/")["emptied"]
    delete(ada, first.message)
    assert Client(ada).get(f"/api/conversations/{chat}/")["emptied"]


def test_deleting_one_version_shows_the_other(ada, chat):
    first = exchange(ada, chat, "One", "1")
    exchange(ada, chat, "Two", "2")
    edit = exchange(ada, chat, "Deux", "2", parent=first.reply.pk)

    delete(ada, edit.message)

    assert shown(ada, chat) == ["One", "1", "Two", "2"]


def test_a_reply_under_way_is_stopped_and_frees_the_conversation(ada, chat):
    live = exchange(ada, chat, "One", "1", live=True)

    delete(ada, live.message)

    exchange(ada, chat, "Two", "2")
    assert shown(ada, chat) == ["Two", "2"]


@pytest.mark.parametrize("held", ["ada", "bob"])
def test_a_hold_on_its_author_or_on_an_answers_refuses_it(ada, bob, chat, held):
    question = say(bob, chat)
    say(ada, chat, role="assistant")
    User.objects.filter(username=held).update(legal_hold=True)

    assert error_of(delete(bob, question)) == (409, "preserved")
    assert len(shown(ada, chat)) == 2


@pytest.mark.parametrize("typed", [False, True])
def test_a_title_made_from_it_goes_and_none_is_made_from_the_rest(ada, chat, typed):
    first = exchange(ada, chat, "About Jo", "1")
    exchange(ada, chat, "12 Elm Street", "2")
    titles.set_title(Conversation.objects.get(), "In other words", ada.pk)
    if typed:
        actions.update_conversation(ada, chat, title="Mine")

    delete(ada, first.message)

    assert Conversation.objects.get().title == ("Mine" if typed else "")


def test_a_title_made_from_an_edit_of_the_first_message_goes_with_that(ada, chat):
    exchange(ada, chat, "About Jo", "1")
    edit = exchange(ada, chat, "About Jo of Elm Street", "2", parent=None)
    titles.set_title(Conversation.objects.get(), "Elm Street", ada.pk)

    delete(ada, edit.message)

    assert Conversation.objects.get().title == ""


def test_a_link_and_a_download_mark_the_gap_and_take_no_title_from_the_rest(
    transactional_db, ada, chat, client
):
    first = exchange(ada, chat, "About Jo", "1")
    exchange(ada, chat, "12 Elm Street", "2")
    link = Client(ada).succeed("POST", f"/api/conversations/{chat}/links/")["url"]

    delete(ada, first.message)

    download = read(Client(ada).request("GET", f"/api/conversations/{chat}/download/"))
    for text in (client.get(link).text, download):
        assert (text.count("A message was deleted here."), text.count("12 Elm Street")) == (1, 1)
