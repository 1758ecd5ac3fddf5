"""OCR as a job. The real engine reads in two tests. In the rest, a list stands in for its child."""

import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from conversations.attachments import reading, recognition
from conversations.attachments import upload as uploads
from conversations.attachments.recognition import recognise
from conversations.models import Attachment, FileText, Recognition
from extraction import limits, ocr
from extraction.content import Block, Origin
from privacy.cases.receipt import receipt_of
from tests.assistant.chat_models import add_model
from tests.conversations.attachments import samples
from tests.conversations.attachments.uploading import post, upload
from tests.harness.client import Client, error_of, text_of
from tests.harness.waiting import eventually
from tests.privacy.cases.officer import Officer
from tests.privacy.working import run_jobs


def page(text):
    ImageDraw.Draw(image := Image.new("RGB", (900, 300), "white")).text(
        (60, 100), text, "black", ImageFont.load_default(48)
    )
    return image


def scanned(*texts, kind="PDF"):
    first, *rest = map(page, texts)
    first.save(output := io.BytesIO(), kind, **{"save_all": True, "append_images": rest} if rest else {})
    return output.getvalue()


def state(client, file):
    return client.get(f"{file['url']}reading/")


@pytest.fixture
def finds(monkeypatch):
    """What each scan of a file holds. The child ends at a None, and `turns` has each start."""

    def child(file, request, first):
        finds.turns.append((request.name, first))
        for text in finds.texts[first:]:
            if text is None:
                return
            finds.meanwhile()
            yield [Block(text, origin=Origin.RECOGNISED)] if text else []

    def finds(*texts):
        finds.texts = texts

    finds.turns, finds.meanwhile = [], lambda: None
    monkeypatch.setattr(reading, "recognise", child)
    return finds


def test_a_reply_waits_with_progress_for_a_scan_and_its_model_gets_the_marked_text(server, ada, provider):
    client = Client(ada, server)
    file = upload(client, scanned("The rent is 1,950 euros", "Due on 14 March"), "lease.pdf")

    reply = client.send("How much?", attachments=[file["id"]])
    (call := provider.next_call()).answer("Read.")

    first, second = call.messages[-1][1].split("[Page 2]")
    assert ("[Recognised by OCR" in first, "1,950 euros" in first, "14 March" in second) == (True, True, True)
    [progress] = [part["data"] for part in client.ended(reply)["parts"] if part["type"] == "data-progress"]
    assert (progress["label"], progress["done"]) == ("Reading the text in scans and pictures", True)
    assert [hit["file"]["name"] for hit in client.listing("/api/search/?q=march")] == ["lease.pdf"]


@pytest.mark.everything
def test_a_model_that_cannot_see_gets_the_text_of_a_screenshot_and_refuses_a_photo(api, conversation):
    add_model("blind", sees_images=False)
    shot, photo = upload(api, scanned("Error 4711", kind="PNG"), "a.png"), upload(api, samples.image("PNG"))
    assert state(api, shot)["percent"] == 0

    run_jobs(recognise)

    assert ("Error 4711" in state(api, shot)["text"], state(api, photo)["text"]) == (True, "")
    path, body = f"/api/conversations/{conversation}/messages/", {"model": "house:blind"}
    assert error_of(api.request("POST", path, body | {"attachments": [photo["id"]]})) == (400, "no_vision")
    assert api.request("POST", path, body | {"attachments": [shot["id"]]}).status_code == 201


def test_a_model_that_turns_out_not_to_see_is_asked_again_with_the_text(engine, api, provider, finds):
    finds("Error 4711")
    reply = api.send("Why?", attachments=[upload(api, samples.image("PNG"), "a.png")["id"]])

    provider.next_call().refuse(400, "image input is not supported")
    eventually(lambda: any(part["type"] == "data-progress" for part in api.message(reply)["parts"]))
    run_jobs(recognise)

    (call := provider.next_call()).answer("A full disk.")
    assert ("Error 4711" in str(call.body), "image_url" in str(call.body)) == (True, False)
    assert text_of(api.ended(reply)) == "A full disk."


def test_a_scan_that_ends_the_child_is_counted_and_the_others_are_read(api, finds):
    finds("One", None, "", "Four")
    file = upload(api, scanned(*"abcd"))

    run_jobs(recognise)

    read = state(api, file)
    assert (read["left_out"], read["percent"], Recognition.objects.count()) == ("1 unread scan", None, 0)
    places = [read["text"].index(each) for each in ("One", recognition.UNREAD, recognition.NO_TEXT, "Four")]
    assert places == sorted(places)


def test_users_take_turns_and_a_file_goes_on_where_it_stopped(api, bob, finds, monkeypatch):
    monkeypatch.setattr(recognition, "TURN_SECONDS", -1)
    finds("One", "Two")
    for client, name in ((api, "hers"), (api, "hers"), (Client(bob), "his")):
        upload(client, scanned("a", "b"), name)

    run_jobs(recognise)

    assert finds.turns[:2] == [("hers", 0), ("his", 0)]
    assert sorted(finds.turns) == [("hers", 0)] * 2 + [("hers", 1)] * 2 + [("his", 0), ("his", 1)]
    assert {(each.text.count("One"), each.text.count("Two")) for each in FileText.objects.all()} == {(1, 1)}


def test_scans_past_the_limit_are_counted_as_left_out(api, finds, monkeypatch):
    monkeypatch.setattr(limits, "SCANS", 1)
    finds("One", "Two", "Three")
    file = upload(api, scanned(*"abc"))

    run_jobs(recognise)

    assert (state(api, file)["left_out"], "Two" in state(api, file)["text"]) == ("2 unread scans", False)


def test_a_file_that_is_deleted_meanwhile_leaves_no_text(api, finds):
    finds("Quokka")
    upload(api, scanned("a"))
    finds.meanwhile = lambda: Attachment.objects.all().delete()

    run_jobs(recognise)

    assert (FileText.objects.count(), Recognition.objects.count()) == (0, 0)


def test_an_ocr_that_cannot_run_is_tried_again_later_and_in_the_end_given_up(api, monkeypatch):
    monkeypatch.setattr(limits, "OCR_MEMORY_BYTES", 40 * limits.MIB)
    file = upload(api, scanned("a", "b"))
    with pytest.raises(RuntimeError):
        run_jobs(recognise)

    for setbacks, left_out in ((0, ""), (recognition.MOST_SETBACKS, "2 unread scans")):
        Recognition.objects.update(attempts=3, setbacks=setbacks, lease_expires_at=None)
        run_jobs(recognise)
        assert (state(api, file)["left_out"], Recognition.objects.exists()) == (left_out, not left_out)


def test_no_worker_takes_a_file_that_is_still_being_stored(api, monkeypatch):
    due, store = [], uploads.store
    monkeypatch.setattr(
        uploads, "store", lambda *given: (due.append(recognise.due().exists()), store(*given))
    )

    upload(api, scanned("a"))

    assert (due, recognise.due().exists()) == ([False], True)


def test_a_users_short_file_does_not_wait_for_their_long_one(api, finds, monkeypatch):
    monkeypatch.setattr(recognition, "TURN_SECONDS", -1)
    finds(*"abc")
    upload(api, scanned(*"abc"), "long")
    upload(api, scanned("a"), "short")

    run_jobs(recognise)

    assert finds.turns[:2] == [("long", 0), ("short", 0)]


def test_ocr_stops_once_the_quota_is_full(api, finds, monkeypatch, settings):
    monkeypatch.setattr(recognition, "TURN_SECONDS", -1)
    settings.STORAGE_MIB_PER_USER = 1
    finds("x" * limits.MIB, "Two")
    file = upload(api, scanned("a", "b"))

    run_jobs(recognise)

    assert state(api, file)["left_out"] == "1 unread scan"


def test_a_reply_that_cannot_wait_any_longer_says_why_and_a_retry_gets_the_text(engine, api, provider, finds):
    finds("Rent 950")
    failed = api.ended(api.send("Sum?", attachments=[upload(api, scanned("a"))["id"]], time_budget=3))
    assert (failed["error"]["code"], provider.calls) == ("scans_unread", [])

    run_jobs(recognise)
    api.succeed("POST", f"/api/messages/{failed['id']}/regenerate/")

    assert "Rent 950" in provider.next_call().messages[-1][1]


def test_a_photo_that_is_sent_before_ocr_ends_goes_to_no_blind_model(engine, api, provider, finds):
    finds("")
    add_model("blind", url=provider.url, sees_images=False)
    reply = api.send("Look", attachments=[upload(api, samples.image("PNG"))["id"]], model="house:blind")

    run_jobs(recognise)

    assert (api.ended(reply)["error"]["code"], provider.calls) == ("no_vision", [])


def test_a_case_and_a_redaction_say_that_a_scan_is_unread(transactional_db, root, api, finds):
    officer = Officer(root)
    file = upload(api, scanned("a", "b"), "Quokka.pdf")

    assert "OCR had yet to read 1 file" in officer.search("Wombat").text
    assert not receipt_of(officer.case).is_verified
    officer.search("Quokka")
    officer.carry_out("redact", Attachment.objects.get())
    assert (state(api, file)["left_out"], Recognition.objects.count()) == ("2 unread scans", 0)


def test_without_ocr_a_scan_is_refused_with_the_cause(api, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)

    assert error_of(post(api, scanned("a"))) == (400, "no_text")
    assert (state(api, upload(api, samples.image("PNG")))["text"], Recognition.objects.count()) == ("", 0)
