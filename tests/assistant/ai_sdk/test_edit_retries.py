"""The SDK sends an edit under the id of the message that it replaces, and a retry of it just the same."""

import pytest

from assistant.api.ai_sdk.chats import Chat
from assistant.api.ai_sdk.requests import Question
from conversations.actions import stop_reply
from conversations.models import Attachment, Message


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
