"""What a model is told of attached files, and what is refused before it is asked."""

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assistant import catalog
from assistant.history import questions
from assistant.history.prompt_builder import PromptBuilder
from assistant.turn import auto_title
from conversations.models import Attachment, FileText, Message
from tests.assistant.chat_models import add_model
from tests.conversations.attachments.conftest import own_storage
from tests.conversations.attachments.uploading import attachment_row
from tests.harness.client import error_of

__all__ = ["own_storage"]


@pytest.fixture
def document(ada):
    def make(name, text):
        return str(attachment_row(ada, text, name).pk)

    return make


@pytest.fixture
def image(ada):
    """Its name stands in for its pixels."""

    def make(name, text=""):
        picture = ContentFile(name.encode(), name)
        return str(attachment_row(ada, text, name, media_type="image/png", picture=picture, pieces=1).pk)

    return make


@pytest.fixture
def send(owner, conversation):
    return lambda text, *files, **fields: owner.send(text, conversation, attachments=files, **fields)


@pytest.fixture
def refusal(owner, conversation):
    """Also checks that the draft's files can still be sent."""

    def refusal(*files, **fields):
        body = {"text": "See?", "attachments": files} | fields
        response = owner.request("POST", f"/api/conversations/{conversation}/messages/", body)
        assert (response.status_code, owner.messages(conversation)) == (400, [])
        assert not Attachment.objects.exclude(message=None)
        return response.json()["error"]

    return refusal


def told(reply):
    """The text and the images. No reply has run, so the questions are joined into one message."""
    stored = Message.objects.get(pk=reply["id"])
    (message,) = PromptBuilder(stored, catalog.find(stored.model, stored.author_id)).fit(10**6).messages
    return message.text, [each.data.decode() for each in message.images]


def test_a_file_is_quoted_whole_under_its_name_before_the_text(send, document):
    reply = send("Sum?", document('a "b".csv', "1,2"))

    assert told(reply) == ('<attachment name="a \\"b\\".csv">\n1,2\n</attachment>\n\nSum?', [])


def test_files_alone_are_a_message_and_name_the_conversation(owner, document):
    reply = owner.send(" ", attachments=[document("a.txt", "A"), document("b.txt", "B")])

    question, _ = owner.messages(reply["conversation"])
    assert [part["filename"] for part in question["parts"]] == ["a.txt", "b.txt"]
    assert owner.get(f"/api/conversations/{reply['conversation']}/")["title"] == "a.txt, b.txt"


def test_an_image_for_a_model_without_vision_is_refused_by_name(refusal, image):
    add_model("blind", sees_images=False)

    error = refusal(image("cat.png"), model="house:blind")

    assert (error["code"], "cat.png" in error["message"]) == ("no_vision", True)


def test_files_that_do_not_fit_are_refused_and_the_largest_is_named(refusal, send, document):
    add_model("small", context_tokens=1000)
    note, novel = document("note.txt", "Hi"), document("novel.txt", "Night. " * 1000)

    error = refusal(note, novel, model="house:small")

    assert (error["code"], "novel.txt" in error["message"]) == ("context_too_long", True)
    assert "Hi" in told(send("See?", note, model="house:small"))[0]


def test_a_regeneration_is_refused_for_the_same_causes_and_leaves_the_reply_running(
    owner, send, image, document
):
    add_model("blind", sees_images=False)
    add_model("small", sees_images=True, context_tokens=4000)
    reply = send("See?", image("cat.png"), document("novel.txt", "Night. " * 5000))

    for model, code in (("house:blind", "no_vision"), ("house:small", "context_too_long")):
        response = owner.request("POST", f"/api/messages/{reply['id']}/regenerate/", {"model": model})
        assert error_of(response) == (400, code)
    assert owner.message(reply)["status"] == "queued"


def test_a_model_without_vision_is_told_of_an_earlier_image(send, image):
    add_model("blind", sees_images=False)
    send("See?", image("cat.png"))

    text, images = told(send("And you?", model="house:blind"))

    assert (text.splitlines()[0], images) == ('[An image that you cannot see was attached: "cat.png"]', [])


@pytest.mark.parametrize(("limit", "value"), [("IMAGES_PER_PROMPT", 3), ("IMAGE_BYTES_PER_PROMPT", 15)])
def test_the_latest_images_are_shown_and_the_others_named(send, image, monkeypatch, limit, value):
    monkeypatch.setattr(questions, limit, value)
    send("One", image("a.png"), image("b.png"))

    text, images = told(send("Two", image("c.png"), image("d.png")))

    assert images == ["b.png", "c.png", "d.png"]
    assert (text.count("cannot see"), 'cannot see was attached: "a.png"' in text) == (1, True)


def test_the_images_that_are_asked_about_are_shown_whatever_they_weigh(send, image, monkeypatch):
    monkeypatch.setattr(questions, "IMAGE_BYTES_PER_PROMPT", 1)

    assert told(send("See?", image("a.png"), image("b.png")))[1] == ["a.png", "b.png"]


def test_a_picture_that_the_storage_lost_does_not_fail_every_later_reply(send, image):
    send("See?", lost := image("a.png"), image("b.png"))
    (picture := Attachment.objects.get(pk=lost).picture).storage.delete(picture.name)

    text, images = told(send("Still there?"))

    assert ('cannot see was attached: "a.png"' in text, images) == (True, ["b.png"])


def test_files_keep_the_order_of_their_message(send, image):
    a, b = image("a.png"), image("b.png")

    assert told(send("Compare", b, a))[1] == ["b.png", "a.png"]


@pytest.mark.parametrize(("text", "asked"), [("", False), ("Sum?", True)])
def test_no_model_is_asked_to_name_files_alone(owner, document, text, asked):
    reply = Message.objects.get(pk=owner.send(text, attachments=[document("a.txt", "A")])["id"])

    assert bool(auto_title._worth_asking(reply)) == asked


def test_a_text_that_is_too_long_for_a_known_context_is_refused_like_a_file(owner, conversation):
    model = str(add_model("short", context_tokens=1000))

    refused = owner.request(
        "POST", f"/api/conversations/{conversation}/messages/", {"text": "word" * 751, "model": model}
    )

    assert (error_of(refused), owner.messages(conversation)) == ((400, "context_too_long"), [])


def test_the_text_of_a_file_that_does_not_fit_is_not_fetched(send, document):
    send("First", document("long.txt", "Night. " * 1000))
    stored = Message.objects.get(pk=send("Second", document("short.txt", "Day."))["id"])

    with CaptureQueriesContext(connection) as queries:
        history = PromptBuilder(stored, catalog.find(stored.model, stored.author_id)).fit(100)

    assert (history.omitted > 0, "Day." in history.messages[-1].text) == (True, True)
    assert sum('"conversations_filetext"."text"' in query["sql"] for query in queries) == 1


def test_a_model_is_told_what_was_left_out_of_a_file(send, document):
    file = document("a.pptx", "Sales")
    FileText.objects.update(left_out={"chart": 2})

    assert "Sales\n[Left out of this file: 2 charts]\n</attachment>" in told(send("Why?", file))[0]
