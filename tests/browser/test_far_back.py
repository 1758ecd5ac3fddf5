from playwright.sync_api import expect

from benchmarks.page.history import add_conversation
from conversations.models import Message

REQUESTS_TO_OPEN = 2  # one at once, and one when the socket has connected


def add_version(reply, position):
    place = {"conversation": reply.conversation, "parent": reply.parent, "position": position}
    parts = [{"type": "text", "text": "Another version."}]
    return Message.objects.create(author=reply.author, role="assistant", parts=parts, **place)


def test_a_conversation_opens_far_back_in_few_requests_and_its_versions_can_be_reached(chat, server, ada):
    conversation = add_conversation(ada.username, length=300, current=20)
    add_version(conversation.messages.get(position=19), position=300)
    pages = []
    chat.page.on("request", lambda request: "/branch/" in request.url and pages.append(request.url))

    chat.page.goto(f"{server.url}/c/{conversation.pk}/")

    expect(chat.questions).to_have_count(10)
    expect(chat.replies.last).to_contain_text("1 / 2")
    assert 0 < len(pages) <= REQUESTS_TO_OPEN

    chat.button("Next version").click()
    expect(chat.answers.last).to_have_text("Another version.")
    chat.page.reload()
    chat.button("Previous version").click()
    expect(chat.questions.last).to_have_text("What does step 149 do?")
