from django.utils import timezone
from playwright.sync_api import expect

from streams.batch import encode, pack
from streams.models import FrameBatch, StreamSession


def expect_also_after_a_reload(chat, text):
    expect(chat.replies.last).to_contain_text(text)
    chat.page.reload()
    expect(chat.replies.last).to_contain_text(text)


def test_a_reply_shows_that_it_is_queued_then_preparing_then_stopped(site, sign_in, ada):
    chat = sign_in(site.serve("--no-worker"), ada)
    chat.send("Hello?")
    expect_also_after_a_reload(chat, "Waiting to start…")

    progress = {"label": "Loading the model", "fraction": 0.4, "done": False}
    frames = [{"type": "start"}, {"type": "data-progress", "id": "model", "data": progress}]
    StreamSession.objects.update(status="streaming", started_at=timezone.now())
    FrameBatch.holding(StreamSession.objects.get().pk, next(pack(0, map(encode, frames)))).save()
    expect_also_after_a_reload(chat, "Loading the model40%")
    expect(chat.replies.get_by_role("progressbar")).to_have_attribute("value", "0.4")

    chat.button("Stop").click()
    expect_also_after_a_reload(chat, "Stopped.")
    expect(chat.button("Retry")).to_be_visible()


def test_thinking_queued_cut_off_and_failed_each_show_also_after_a_reload(chat, ask, provider):
    call = ask()
    expect(chat.replies).to_contain_text("Waiting")
    call.think("Let me see.")
    expect_also_after_a_reload(chat, "Thinking…")

    call.say("It began")
    call.finish("length")
    expect_also_after_a_reload(chat, "Cut off at the model’s length limit.")
    expect(chat.replies).not_to_contain_text("Thinking…")

    chat.button("Continue").click()
    call = provider.next_call()
    chat.send("And then?")
    expect(chat.replies).to_have_count(3)
    expect_also_after_a_reload(chat, "Queued behind the reply above.")

    call.answer("and ended.")
    provider.next_call().refuse(400)
    expect_also_after_a_reload(chat, "400")
    expect(chat.button("Retry")).to_be_visible()
    expect(chat.replies.nth(1).locator(".note")).to_have_count(0)
