from playwright.sync_api import expect

from benchmarks.page_history import add_conversation

PARTS = [
    {"type": "reasoning", "text": "", "state": "done", "providerMetadata": {"anthropic": {"signature": "s"}}},
    {"type": "source-url", "sourceId": "a", "url": "https://example.org/tides", "title": "<b>Tides</b>"},
    {"type": "text", "text": "The moon does it.", "state": "done"},
    {"type": "source-url", "sourceId": "b", "url": "javascript:void(0)", "title": "A script"},
    {"type": "source-document", "sourceId": "c", "mediaType": "text/plain", "title": "Almanac"},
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
    expect(chat.replies.locator(".note")).to_have_text("sky · Failed. No such tool.")
    expect(chat.replies).not_to_contain_text("Reasoning")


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
