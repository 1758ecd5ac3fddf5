from providers.events import SOURCE_CHARACTERS
from tests.harness.client import Client
from tests.harness.provider import chunk


def test_sources_that_look_the_same_once_shortened_are_shown_once(engine, provider, ada):
    client, title = Client(ada), "t" * SOURCE_CHARACTERS
    reply, call = client.send(), provider.next_call()

    for tail in "ab":
        source = {"url": f"https://example.org/{title}{tail}", "title": title + tail}
        call.write(chunk(annotations=[{"url_citation": source}]))
    call.answer("See there.")

    sources = [part for part in client.ended(reply)["parts"] if "sourceId" in part]
    assert [(each["type"], each["title"]) for each in sources] == [("source-document", title)]
