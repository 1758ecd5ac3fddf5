import time

from playwright.sync_api import expect

from conversations.models import Message


def centre_of(button):
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap(page, place, when):
    """The touch carries its own time, so that a slow machine cannot pull a double tap apart."""
    screen = page.context.new_cdp_session(page)
    for kind, points in [("touchStart", [{"x": place[0], "y": place[1]}]), ("touchEnd", [])]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": when})


def test_the_second_click_of_a_double_click_does_nothing_wherever_it_lands(chat, provider, page):
    chat.composer.fill("Hello?")
    chat.button("Send").click()
    (call := provider.next_call()).say("So far")
    expect(chat.answers).to_have_text("So far")
    page.mouse.move(*centre_of(chat.button("Stop")))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(chat.composer).to_be_focused()
    call.say(", and on")
    expect(chat.answers).to_have_text("So far, and on")

    chat.button("Stop").click()
    chat.button("Continue").dblclick()
    provider.next_call().answer("The rest.")
    chat.expect_finished("So far, and on", "The rest.")
    chat.button("Regenerate").last.dblclick()
    provider.next_call().answer("Again.")
    chat.expect_finished("So far, and on", "Again.")
    assert Message.objects.count() == 5

    deletions = []
    page.on("request", lambda request: request.method == "DELETE" and deletions.append(request))
    chat.choose("Delete", "Hello?")
    page.get_by_role("dialog").get_by_role("button", name="Delete").dblclick()
    expect(chat.rows).to_have_count(0)
    assert len(deletions) == 1


def test_on_a_phone_enter_starts_a_line_and_a_double_tap_on_send_sends_once(touch_chat, provider):
    chat, page = touch_chat, touch_chat.page
    chat.composer.fill("Hello?")
    chat.composer.press("Control+Enter")
    provider.next_call().answer("Hello.")
    chat.expect_finished("Hello.")
    page.keyboard.type("one\ntwo")
    expect(chat.composer).to_have_value("one\ntwo")
    place, began = centre_of(chat.button("Send")), time.time()

    tap(page, place, began)
    (call := provider.next_call()).say("So far")
    expect(chat.answers.last).to_have_text("So far")
    assert centre_of(chat.button("Stop")) == place
    tap(page, place, began + 0.45)

    call.answer(", and on.")
    chat.expect_finished("Hello.", "So far, and on.")
    expect(chat.main).not_to_contain_text("Stopped.")
    assert call.messages[-1] == ("user", "one\ntwo")
