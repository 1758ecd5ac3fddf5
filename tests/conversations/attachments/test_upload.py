import io
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client as Browser
from PIL import Image

from conversations.attachments import limits, reading
from conversations.attachments.pictures import pictures_of
from conversations.models import Attachment
from extraction import limits as reading_limits
from plumbing.errors import DomainError
from tests.conversations.attachments import samples
from tests.conversations.attachments.uploading import post, send, stored_files, upload
from tests.extraction.packages import word
from tests.harness.client import Client, error_of
from tests.harness.waiting import PATIENCE, eventually


def test_a_file_is_typed_by_its_content_and_its_text_is_kept(api):
    content = samples.pdf("Dear Zoë")

    file = upload(api, content, "C:\\fakepath\\letter\u202e\n.png")

    described = {"name": "letter.png", "media_type": "application/pdf", "size": len(content)}
    assert file == described | {
        "encoding": None,
        "left_out": "",
        "id": file["id"],
        "url": f"/api/attachments/{file['id']}/",
    }
    assert Attachment.objects.get().text == "[Page 1]\nDear Zoë"
    assert (api.listing("/api/attachments/"), stored_files()) == ([file], [file["id"]])


def test_a_word_document_keeps_its_equations(api):
    upload(api, word("<w:p><m:oMath><m:rad><m:e><m:r><m:t>49</m:t></m:r></m:e></m:rad></m:oMath></w:p>"))

    assert Attachment.objects.get().text == r"$\sqrt{49}$"


def test_a_model_gets_a_picture_of_an_image(api):
    upload(api, samples.image("BMP"))

    [(media_type, picture)] = pictures_of(Attachment.objects.get())

    assert (media_type, Image.open(io.BytesIO(picture)).format) == ("image/png", "PNG")


@pytest.mark.parametrize("claimed", ["application/json", "application/x-www-form-urlencoded", "text/csv"])
def test_a_browser_uploads_with_its_csrf_token_whatever_type_it_claims(ada, claimed):
    (browser := Browser(enforce_csrf_checks=True)).force_login(ada)
    browser.cookies["csrftoken"] = secret = "s" * 32
    request = ("POST", "/api/attachments/?name=a", b'{"a": 1}', claimed)

    assert browser.generic(*request).status_code == 403
    assert browser.generic(*request, headers={"X-CSRFToken": secret}).status_code == 201
    assert Attachment.objects.get().text == '{"a": 1}'


def test_a_refusal_names_its_cause_and_stores_nothing(api):
    encrypted = post(api, samples.pdf("Secret", user_password="open"))

    assert error_of(encrypted) == (400, "encrypted")
    assert "without a password" in encrypted.json()["error"]["message"]
    assert error_of(post(api, b"")) == (400, "empty")
    assert post(api, bytes(limits.FILE_BYTES + 1)).json()["error"]["code"] == "too_large"
    for name in ("", "n" * 256):
        assert error_of(post(api, b"Hello", name)) == (400, "bad_request")
    assert (Attachment.objects.count(), stored_files()) == (0, [])


def test_a_storage_that_fails_leaves_no_attachment(api, tmp_path):
    (tmp_path / "files").write_text("in the folder's way")

    assert error_of(post(api, b"Hello")) == (503, "not_stored")
    assert not Attachment.objects.exists()


def test_unsent_files_are_limited_and_a_restricted_user_uploads_none(api, ada, make_user, monkeypatch):
    monkeypatch.setattr(limits, "UNSENT_FILES", 1)
    file = upload(api)

    assert error_of(post(api, b"More")) == (429, "too_many")
    send(ada, api.conversation(), file)
    assert post(api, b"More").status_code == 201
    assert error_of(post(Client(make_user("rita", restricted=True)), b"Hello")) == (403, "forbidden")


def test_a_message_takes_its_senders_own_files_in_order(api, ada, bob):
    files = [upload(api, name=name) for name in ("b", "a")]
    theirs = Client(bob).conversation()

    with pytest.raises(DomainError, check=lambda error: error.code == "no_such_file"):
        send(bob, theirs, files[0])
    with pytest.raises(DomainError, match="at most 10 files"):
        send(bob, theirs, *({"id": f"{number:032}"} for number in range(11)))
    message = send(ada, api.conversation(), *files, files[0])

    assert message.parts == [
        {"type": "file", "mediaType": "text/plain", "filename": file["name"], "url": file["url"]}
        for file in files
    ]
    assert message.attachments.count() == 2


def test_a_file_that_takes_too_long_is_given_up(api, monkeypatch):
    monkeypatch.setattr(reading_limits, "READ_SECONDS", 0)

    assert error_of(post(api, samples.pdf("Slow"))) == (400, "too_slow")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits a process's memory.")
def test_a_small_file_that_needs_too_much_memory_is_refused(api, monkeypatch):
    monkeypatch.setattr(reading_limits, "READ_MEMORY_BYTES", 150 * limits.MIB)

    refusal = post(api, samples.image("PNG", (10_000, 10_000), "1", 0)).json()["error"]

    assert (refusal["code"], "memory" in refusal["message"]) == ("too_large", True)


@pytest.mark.django_db(transaction=True)
def test_a_slow_file_holds_no_connection_and_makes_only_its_own_user_wait(api, bob, monkeypatch):
    other, run, go_on, connections = Client(bob), reading._run, threading.Event(), []

    def run_the_first_slowly(*arguments):
        connections.append(connection.connection)
        assert len(connections) > 1 or go_on.wait(PATIENCE)
        return run(*arguments)

    def upload_elsewhere():
        file = upload(api)
        connection.close()
        return file

    monkeypatch.setattr(reading, "_run", run_the_first_slowly)
    monkeypatch.setattr(limits, "WAIT_SECONDS", 0.01)
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(upload_elsewhere)
        eventually(lambda: connections)
        answers = post(other, b"Hello"), post(api, b"Hello")
        go_on.set()

    assert (answers[0].status_code, error_of(answers[1])) == (201, (503, "busy"))
    assert (slow.result()["size"], connections) == (5, [None, None])
