from playwright.sync_api import expect

from assistant.turn.limits import PARTIAL_HEADING
from benchmarks.page.history import add_conversation

PARTS = [
    {"type": "reasoning", "text": "", "state": "done", "providerMetadata": {"anthropic": {"signature": "s"}}},
    {"type": "source-url", "sourceId": "a", "url": "https://example.org/tides", "title": "<b>Tides</b>"},
    {"type": "text", "text": "The moon does it.", "state": "done"},
    {"type": "source-url", "sourceId": "b", "url": "javascript:void(0)", "title": "A script"},
    {"type": "source-document", "sourceId": "c", "mediaType": "text/plain", "title": "Almanac"},
    {"type": "source-url", "sourceId": "d", "url": "https://example.org/tides", "title": "<b>Tides</b>"},
    {"type": "data-notice", "data": {"text": "The <i>sky</i> server is down."}},
    {"type": "dynamic-tool", "toolName": "sky", "state": "output-error", "errorText": "No such tool."},
]


def test_sources_and_tools_are_listed_as_text_and_empty_reasoning_is_not(chat, server, ada):
    conversation = add_conversation(ada.username, length=2, current=2)
    conversation.messages.filter(role="assistant").update(parts=PARTS)

    chat.page.goto(f"{server.url}/c/{conversation.pk}/")

    sources = chat.replies.get_by_role("list", name="Sources")
    expect(sources.get_by_role("listitem")).to_have_text(
        ["<b>Tides</b> · example.org", "A script", "Almanac"]
    )
    expect(sources.get_by_role("link")).to_have_attribute("href", "https://example.org/tides")
    expect(chat.replies.locator(".note")).to_have_text("The <i>sky</i> server is down.")
    chat.replies.get_by_text("sky · Failed").click()
    expect(chat.replies.get_by_role("figure", name="Error")).to_contain_text("No such tool.")
    expect(chat.replies).not_to_contain_text("Reasoning")


def test_a_source_of_our_own_opens_its_message_without_loading_the_page_again(chat, page, server, ada):
    earlier, later = (add_conversation(ada.username, length, length) for length in (4, 2))
    path = f"/c/{earlier.pk}/?message={earlier.messages.get(position=2).pk}"
    source = {"type": "source-url", "sourceId": "a", "url": path, "title": "Steps"}
    later.messages.filter(role="assistant").update(parts=[source])
    page.goto(f"{server.url}/c/{later.pk}/")
    page.evaluate("window.isSamePage = true")

    chat.replies.get_by_role("link", name="Steps").click()

    expect(page.locator(".marked")).to_contain_text("What does step 1 do?")
    assert (page.url, page.evaluate("window.isSamePage")) == (server.url + path, True)


def test_a_summary_a_limit_and_a_heading_are_marked_in_their_replies(chat, page, server, ada):
    conversation = add_conversation(ada.username, length=8, current=8)
    first, *replies = conversation.messages.filter(position__in=(0, 1, 3)).order_by("position")
    data = {"through": str(first.pk), "messages": 2}
    for reply in replies:
        conversation.messages.filter(pk=reply.pk).update(parts=[{"type": "data-summary", "data": data}])
    said = "They spoke of **steps**."
    conversation.summaries.create(reply=replies[1], last=first, steps=0, authors=[str(ada.pk)], text=said)
    conversation.messages.filter(position=7).update(metadata={"limit": "time", "heading": PARTIAL_HEADING})
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{server.url}/c/{conversation.pk}/")

    expect(chat.replies.last.get_by_role("heading")).to_have_text(PARTIAL_HEADING)
    expect(chat.replies.last).to_contain_text("The time for this reply was up")
    chat.button("Copy as Markdown").last.click()
    expect(chat.button("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith(f"## {PARTIAL_HEADING}\n\nStep 3")

    for index, text in enumerate(("This summary is no longer kept.", "They spoke of steps.")):
        chat.replies.nth(index).get_by_text("2 earlier messages were summarised").click()
        expect(chat.replies.nth(index)).to_contain_text(text)
    page.get_by_role("link", name="the last message that it covers").last.click()
    expect(page.locator(".marked")).to_contain_text("What does step 0 do?")


def test_a_filter_a_length_limit_and_a_retry_each_show_as_what_they_are(site, sign_in, ada, provider):
    site.env["STEADYCHAT_RETRIES"] = "1"
    chat = sign_in(site.serve(), ada)
    for reason, note in (("content_filter", "content filter."), ("length", "length limit.")):
        chat.send("Hello?")
        call = provider.next_call()
        call.say("It began")
        call.finish(reason)
        expect(chat.replies.last).to_contain_text(note)

    chat.send("Hello?")
    call = provider.next_call()
    call.respond(429, **{"Retry-After": "50"})
    call.drop()
    expect(chat.replies.last).to_contain_text("Trying again in 50 s")
    chat.button("Stop").click()
    expect(chat.replies.last.locator(".note, .progress")).to_have_text("Stopped.Retry")
