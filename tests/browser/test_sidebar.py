from playwright.sync_api import expect

from accounts.models import User
from streams.models import StreamSession


def test_a_conversation_shows_that_it_is_replying_then_unread_until_opened(chat, provider, phone):
    phone.send("From my phone")
    entry = chat.sidebar.get_by_role("link", name="From my phone")
    expect(entry.get_by_label("Replying")).to_be_visible()

    provider.next_call().answer("Here.")
    expect(entry.get_by_label("Unread")).to_be_visible()

    watching = chat.in_another_tab()
    entry.click()
    chat.expect_finished("Here.")
    expect(watching.sidebar.get_by_role("link", name="From my phone", exact=True)).to_be_visible()


def test_renaming_pinning_and_deleting_show_in_another_tab(chat, ask):
    ask().answer("Hi.")
    chat.expect_finished("Hi.")
    other = chat.in_another_tab()

    def choose(option):
        chat.button("Conversation options").click()
        chat.button(option).click()

    choose("Rename")
    chat.page.get_by_label("Title").fill("Greetings")
    chat.page.keyboard.press("Enter")
    expect(other.sidebar.get_by_role("link", name="Greetings")).to_be_visible()

    choose("Pin")
    expect(other.sidebar.get_by_role("heading", name="Pinned")).to_be_visible()

    choose("Delete")
    chat.page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(other.main).to_contain_text("This conversation is not here")
    expect(chat.page.get_by_role("heading", name="New chat")).to_be_visible()


def test_on_a_phone_the_sidebar_opens_on_request_and_closes_on_a_choice(chat, ask):
    chat.page.set_viewport_size({"width": 390, "height": 844})
    ask().answer("Hi.")
    chat.expect_finished("Hi.")
    expect(chat.sidebar).to_be_hidden()

    chat.button("Open the sidebar").click()
    chat.start_new()

    expect(chat.sidebar).to_be_hidden()
    expect(chat.replies).to_have_count(0)


def test_rows_are_renamed_archived_restored_searched_and_deleted(chat, phone, provider):
    for title in ("Quinces", "Tides"):
        reply = phone.send(title)
        provider.next_call().answer(f"All about {title[::-1]}.")
        phone.ended(reply)
    search = chat.sidebar.get_by_role("searchbox")

    chat.choose("Rename", "Tides")
    chat.page.keyboard.type("The sea\n")
    chat.choose("Archive", "Quinces")
    expect(chat.rows.get_by_role("link")).to_have_text(["The sea"])

    search.fill("secniuq")
    expect(chat.rows.get_by_role("link")).to_have_text(["Quinces", "All about secniuQ."])
    expect(chat.sidebar.get_by_role("heading")).to_have_text("1 result")
    expect(chat.rows.get_by_label("Archived")).to_be_visible()
    search.fill("100% & more")
    expect(chat.sidebar).to_contain_text("No title or message contains that.")
    search.press("Escape")

    chat.button("Archived").click()
    chat.choose("Restore", "Quinces")
    expect(chat.sidebar).to_contain_text("Nothing is archived.")
    chat.button("Back to conversations").click()
    chat.choose("Pin", "Quinces")
    expect(chat.rows.get_by_role("link")).to_have_text(["Quinces", "The sea"])

    chat.choose("Delete", "The sea")
    chat.button("Delete").click()
    expect(chat.rows.get_by_role("link")).to_have_text(["Quinces"])


def test_the_sidebar_after_events_equals_a_reload(chat, phone, provider):
    def change(conversation, **changes):
        phone.succeed("PATCH", f"/api/conversations/{conversation}/", changes)

    titles = ("Pinned", "Archived", "Deleted", "Unread", "Replying", "Waiting")
    pinned, archived, deleted, unread, replying, waiting = (phone.conversation(title=one) for one in titles)
    phone.conversation(title="Temporary", temporary=True)
    change(pinned, pinned=True)
    change(archived, archived=True)
    phone.succeed("DELETE", f"/api/conversations/{deleted}/")
    for conversation in (waiting, replying):
        reply = phone.send(conversation=conversation)
        provider.next_call().say("So")
        phone.until_text(reply, "So")
    phone.send(conversation=unread)
    provider.next_call().answer("Done.")
    StreamSession.objects.filter(lane=waiting).update(status="waiting")
    change(waiting, title="Renamed")

    for row, mark in (("Unread", "Unread"), ("Replying", "Replying"), ("Renamed", "Needs approval")):
        expect(chat.rows.filter(has_text=row).get_by_role("img", name=mark)).to_be_visible()
    expect(chat.rows.get_by_role("link")).to_have_text(["Pinned", "Unread", "Replying", "Renamed"])
    after_events = chat.sidebar.aria_snapshot()
    chat.page.reload()
    expect(chat.rows).to_have_count(4)
    assert chat.sidebar.aria_snapshot() == after_events


def test_a_refused_delete_or_send_says_why_and_loses_nothing(chat, ask):
    ask().answer("Hi.")
    chat.expect_finished("Hi.")
    User.objects.update(restricted=True)

    chat.choose("Delete", "Hello?")
    chat.button("Delete").click()
    expect(chat.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("legal hold")
    chat.button("Cancel").click()
    chat.expect_finished("Hi.")

    chat.send("One more")
    expect(chat.main).to_contain_text("Not sent.")
    chat.page.reload()
    chat.button("Edit").click()
    expect(chat.composer).to_have_value("One more")
