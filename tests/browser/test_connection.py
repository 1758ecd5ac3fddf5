from playwright.sync_api import expect

from accounts.models import User
from conversations.models import Message
from tests.harness.client import Client


def test_going_offline_and_back_heals_and_sends_what_was_written_once(chat, ask, provider, page):
    call = ask("First")
    call.say("Before,")
    expect(chat.answers).to_have_text("Before,")

    page.context.set_offline(True)
    expect(chat.main).to_contain_text("Reconnecting…")
    expect(page.get_by_role("status")).to_have_text("The connection is lost")
    call.answer(" and meanwhile.")
    chat.send("Second")
    expect(chat.main).to_contain_text("This will be sent")
    chat.composer.fill("a draft")
    expect(chat.answers).to_have_text("Before,")

    page.context.set_offline(False)
    expect(chat.replies).to_have_count(2)
    provider.next_call().answer("Received.")

    chat.expect_finished("Before, and meanwhile.", "Received.")
    expect(chat.main).not_to_contain_text("Reconnecting…")
    page.reload()
    expect(chat.questions).to_have_text(["First", "Second"])
    expect(chat.composer).to_have_value("a draft")
    assert Message.objects.count() == 4


def test_a_phone_that_wakes_with_a_dead_socket_catches_up(page, sign_in, server, ada, provider):
    sockets = []
    page.route_web_socket("**/ws/", lambda socket: sockets.append(socket.connect_to_server()))
    page.clock.install()
    chat = sign_in(server, ada)
    chat.send("Hello?")
    expect(chat.replies).to_have_count(1)
    (call := provider.next_call()).say("Awake,")
    expect(chat.answers).to_have_text("Awake,")

    sockets[-1].on_message(lambda message: None)  # it stays open, and delivers nothing
    call.say(" asleep,")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.clock.fast_forward("00:10")

    expect(chat.answers).to_have_text("Awake, asleep,")
    call.answer(" awake again.")
    chat.expect_finished("Awake, asleep, awake again.")


def test_what_was_withheld_during_an_outage_leaves_the_screen(chat, server, provider, ada, bob, page):
    theirs = Client(bob, server)
    theirs.share(conversation := theirs.conversation(), ada, "editor")
    reply = theirs.send("Bob's words", conversation)
    provider.next_call().answer("For Bob.")
    theirs.ended(reply)
    Client(ada, server).succeed("PATCH", f"/api/conversations/{conversation}/", {"current": reply["id"]})
    page.goto(f"{server.url}/c/{conversation}/")
    chat.expect_finished("For Bob.")

    page.context.set_offline(True)
    User.objects.filter(pk=bob.pk).update(restricted=True)
    page.context.set_offline(False)

    expect(chat.main.get_by_text("This message is withheld.")).to_have_count(2)
    expect(page.locator("body")).not_to_contain_text("Bob")
