"""The SDK sends an edit under the id of the message that it replaces, and a retry of it just the same."""

from base64 import b64encode

import pytest

from assistant.api.ai_sdk.chats import Chat
from assistant.api.ai_sdk.requests import Question
from conversations.actions import stop_reply
from conversations.models import Attachment, Message
from tests.conversations.attachments import samples


@pytest.fixture
def edit(ada):
    def edit(text, *contents):
        files = [{"filename": "notes.txt", "url": f"data:text/plain,{each}"} for each in contents]
        return chat.send(Question("1", text, files, after=""), None, editing=True).reply

    chat = Chat(ada, "chat")
    chat.send(Question("1", "First", [], after=""), None)
    return edit


def test_a_retry_gets_the_same_reply_and_a_return_to_earlier_words_does_not(edit):
    second, retried, third, back = edit("Second"), edit("Second"), edit("Third"), edit("Second")

    assert (retried, len({second, third, back}), Message.objects.count()) == (second, 3, 8)


def test_a_retry_has_the_same_files(edit):
    first, retried, other = edit("Look", "one"), edit("Look", "one"), edit("Look", "two")

    assert (retried, other != first, Attachment.objects.count()) == (first, True, 2)


def test_the_same_words_after_a_stop_ask_again(edit, ada):
    stop_reply(ada, stopped := edit("Second"))

    assert edit("Second") != stopped


def test_another_image_of_the_same_name_and_size_is_an_edit(ada):
    def edit(*colours):
        urls = [b64encode(samples.image("BMP", colour=colour)).decode() for colour in colours]
        files = [{"filename": "photo.bmp", "url": f"data:image/bmp;base64,{url}"} for url in urls]
        return Chat(ada, "chat").send(Question("1", "Look", files, after=""), None, editing=True).reply

    first, retried = edit("red", "green"), edit("red", "green")
    other, reordered = edit("red", "blue"), edit("blue", "red")

    assert (retried, len({first, other, reordered})) == (first, 3)


def test_a_late_retry_leaves_the_user_where_they_are(edit, ada):
    chat, edited = Chat(ada, "chat"), edit("Second", "notes")
    later = chat.send(Question("2", "And then?", [], after=str(edited)), None).reply

    assert edit("Second", "notes") == edited
    assert (ada.memberships.get().current.pk, Message.objects.count()) == (later, 6)


def test_an_earlier_message_that_was_never_edited_can_be_asked_again(edit, ada):
    Chat(ada, "chat").send(Question("2", "And then?", [], after=""), None)

    again = Message.objects.get(pk=edit("First"))

    assert (again.parent.parent, Message.objects.count()) == (None, 6)
