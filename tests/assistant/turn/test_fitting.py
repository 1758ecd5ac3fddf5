"""A conversation stays answerable, and says what its model has not read."""

import json
import threading

import pytest

from conversations.attachments.recognition import recognise
from conversations.models import Summary
from tests.assistant.turn.test_compaction import wrote
from tests.conversations.attachments import samples
from tests.conversations.attachments.uploading import upload
from tests.harness.client import Client, text_of
from tests.privacy.working import run_jobs


@pytest.fixture
def client(engine, ada, settings):
    settings.TOOLS = []
    return Client(ada)


@pytest.fixture
def limit(provider):
    """The provider refuses images, and prompts of over `limit.size` bytes, without saying what it takes."""

    def serve():
        while call := provider.unseen.get():
            sent = json.dumps(call.body["messages"])
            if "image_url" in sent:
                call.refuse(400, server.about_images)
            elif len(sent) > server.size:
                call.refuse(400, "The prompt is too long.")
            else:
                call.answer("Fine. " * 150 if "Summarise" in sent else "Fine.")

    server = threading.Thread(target=serve)
    server.size, server.about_images = 8000, "image input is not supported"
    server.start()
    yield server
    provider.unseen.put(None)
    server.join()


def notices(message):
    return [part["data"]["text"] for part in message["parts"] if part["type"] == "data-notice"]


@pytest.mark.parametrize("times", [3, 40])
def test_a_history_of_many_times_the_context_is_answered_and_then_stays_cheap(
    client, limit, provider, ada, times
):
    conversation = client.conversation()
    for number in range(times * 5):
        wrote(ada, conversation, f"word{number}")

    assert text_of(client.ended(client.send("Hi", conversation))) == "Fine."
    calls = len(provider.calls)
    assert text_of(client.ended(client.send("Again", conversation))) == "Fine."
    assert (Summary.objects.exists(), len(provider.calls) - calls) == (True, 1)


def test_a_summary_that_was_made_for_a_larger_model_does_not_block_a_small_one(client, limit, ada):
    last = wrote(ada, conversation := client.conversation(), "word")
    Summary.objects.create(
        conversation_id=conversation, reply=last, last=last, steps=1, authors=[], text="x" * 12_000
    )

    message = client.ended(client.send("Hi", conversation))

    assert (text_of(message), "summary" in notices(message)[0]) == ("Fine.", True)


def test_after_a_file_was_too_long_the_reader_and_the_model_are_told_that_it_is_unread(
    client, limit, provider
):
    file = upload(client, b"clause " * 5000, "contract.txt")
    refused = client.ended(client.send("Read this.", attachments=[file["id"]]))
    assert (refused["error"]["code"], len(provider.calls)) == ("context_too_long", 1)

    message = client.ended(client.send("What does it say?", refused["conversation"]))

    ((_, told),) = provider.calls[-1].messages
    assert ("not read: contract.txt" in told, "Read this." in told, "clause" in told) == (True, True, False)
    assert "has not read an earlier message" in notices(message)[0]


@pytest.mark.parametrize(
    ("words", "code"), [("image input is not supported", "no_vision"), ("Bad content.", "provider_error")]
)
def test_a_photo_that_the_model_refused_does_not_fail_later_replies(client, limit, words, code):
    limit.about_images = words
    photo = upload(client, samples.image("PNG"), "photo.png")
    run_jobs(recognise)
    refused = client.ended(client.send("Look.", attachments=[photo["id"]]))

    message = client.ended(client.send("Hi", refused["conversation"]))

    assert (refused["error"]["code"], text_of(message)) == (code, "Fine.")
    assert notices(message) == ["The model was not shown an image from above."]


def test_a_message_that_was_canceled_in_the_queue_never_reaches_the_model(client, provider):
    first = client.send("First")
    call = provider.next_call()
    client.stop(client.send("Never mind", first["conversation"]))
    client.send("Third", first["conversation"])

    call.answer("Yes.")

    assert provider.next_call().messages == [("user", "First"), ("assistant", "Yes."), ("user", "Third")]
