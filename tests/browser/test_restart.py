import pytest
from playwright.sync_api import expect

from conversations.models import Message


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_the_page_heals_after_a_restart_and_says_that_the_reply_was_continued(
    chat, ask, provider, site, server, ending
):
    ask("First").say("Before the restart,")
    expect(chat.answers).to_have_text("Before the restart,")

    getattr(server, ending)()
    expect(chat.main).to_contain_text("Reconnecting…")
    chat.send("Second")
    expect(chat.main).to_contain_text("This will be sent")
    expect(chat.answers).to_have_text("Before the restart,")

    site.serve(port=server.port)
    provider.next_call().answer(" and after it.")
    provider.next_call().answer("Received.")

    chat.expect_finished("Before the restart, and after it.", "Received.")
    expect(chat.questions).to_have_text(["First", "Second"])
    expect(chat.main).not_to_contain_text("Reconnecting…")
    assert Message.objects.count() == 4
    expect(chat.replies.first).to_contain_text("continued after an interruption")
    chat.page.reload()
    expect(chat.replies.first).to_contain_text("continued after an interruption")
