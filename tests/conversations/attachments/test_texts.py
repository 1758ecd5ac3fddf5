"""What a model reads of a file: stored once, open to a check, and found by a search."""

import base64
import io

import pytest
from PIL import Image

from conversations.models import Attachment, FileText
from tests.conversations.attachments import samples
from tests.conversations.attachments.uploading import attachment_row, body_of, send, upload
from tests.harness.client import Client, error_of

CLIENTS = "name,city\nJürgen Müller,Köln\n"


def reading(client, file, query=""):
    return client.get(f"{file['url']}reading/{query}")


def pick(client, file, encoding):
    return client.request("PUT", f"{file['url']}reading/", {"encoding": encoding})


def test_a_text_is_stored_once_and_goes_with_the_last_message_that_has_it(api, ada):
    file, chats = upload(api, b"Quokka " * 1000), [api.conversation() for _ in range(3)]
    for chat in chats:
        send(ada, chat, file)

    for chat in chats:
        assert [each.text for each in FileText.objects.all()] == ["Quokka " * 1000]
        assert 7000 < api.get("/api/storage/")["text"] < 8000
        api.succeed("DELETE", f"/api/conversations/{chat}/")
    assert (FileText.objects.count(), api.get("/api/storage/")["used"]) == (0, 0)


def test_a_long_text_is_given_a_part_at_a_time(api):
    file = upload(api, "Grüße 🙂 aus Köln".encode())

    first = reading(api, file, "?characters=7")
    rest = reading(api, file, f"?start={first['next']}")

    assert (first["text"], rest["text"], rest["next"]) == ("Grüße 🙂", " aus Köln", None)
    assert (first["encoding"], first["sample"], first["size"]) == (None, "", 22)


def test_a_file_that_is_not_unicode_shows_a_sample_and_is_read_again_in_the_picked_encoding(
    api, ada, conversation
):
    file = upload(api, CLIENTS.encode("mac-roman"), "clients.csv")
    send(ada, conversation, file)
    guessed = reading(api, file)
    assert (file["encoding"], guessed["encoding"]["name"]) == ("cp1252", "Western European (Windows)")
    assert guessed["sample"].startswith("JŸrgen MŸller")

    picked = pick(api, file, "mac-roman").json()

    assert (picked["sample"], Attachment.objects.get().text) == ("Jürgen Müller,Köln", CLIENTS)
    assert [hit["file"]["name"] for hit in api.listing("/api/search/?q=koln")] == ["clients.csv"]
    assert reading(api, file) == picked


def test_the_uploaders_language_decides_the_encoding(api):
    text = "имя;цена\nЯн;5\n"
    api.headers["Accept-Language"] = "ru-RU,ru;q=0.9,en;q=0.8"

    file = upload(api, text.encode("cp1251"), "a.csv")

    assert (file["encoding"], reading(api, file)["text"]) == ("cp1251", text)


def test_only_the_uploader_picks_an_encoding_and_a_hold_keeps_what_was_sent(api, ada, editor, conversation):
    file, pdf = upload(api, CLIENTS.encode("cp1252")), upload(api, samples.pdf("Hi"))
    send(ada, conversation, file)

    assert (reading(editor, file)["encodings"], pick(editor, file, "cp1250").status_code) == ([], 403)
    assert error_of(pick(api, pdf, "cp1250")) == (409, "no_encoding")
    assert error_of(pick(api, file, "rot13")) == (400, "bad_request")
    type(ada).objects.filter(pk=ada.pk).update(legal_hold=True)
    assert error_of(pick(api, file, "cp1250")) == (409, "preserved")
    assert reading(api, file)["text"] == CLIENTS


def test_what_is_left_out_is_counted_in_words(api, ada):
    file = attachment_row(ada, "Sales")
    FileText.objects.update(left_out={"recording": 2, "chart": 1})

    assert api.get(f"/api/attachments/{file.pk}/reading/")["left_out"] == "1 chart, 2 films or sounds"


def test_a_format_that_browsers_cannot_show_has_a_picture_for_each_page(api):
    second = Image.new("RGB", (30, 60), "blue")
    file = upload(api, samples.image("TIFF", save_all=True, append_images=[second]), "fax.tiff")

    responses = [api.request("GET", url) for url in reading(api, file)["pictures"]]

    assert [each["Content-Type"] for each in responses] == ["image/png"] * 2
    assert [Image.open(io.BytesIO(body_of(each))).size for each in responses] == [(40, 20), (30, 60)]
    assert api.request("GET", f"{file['url']}pictures/2/").status_code == 404


@pytest.mark.parametrize("query", ["walrus", "lease 2026", '"red walrus" lease'])
def test_a_search_finds_a_file_by_name_and_text_for_members_only(api, ada, bob, conversation, query):
    file = attachment_row(ada, "Filler. " * 5000 + "The red walrus pays.", "Lease_2026.txt")
    attachment_row(ada, "A red walrus that was never sent", "Lease_2026.txt")
    message = send(ada, conversation, {"id": file.pk})

    [hit] = api.listing(f"/api/search/?q={query}")
    [found] = api.listing(f"/api/conversations/?q={query}")

    assert (hit["message"], hit["file"], found["hits"]) == (
        str(message.pk),
        {"id": str(file.pk), "name": file.name},
        [hit],
    )
    assert ("walrus" in hit["snippet"]) == ("walrus" in query)
    assert Client(bob).listing(f"/api/search/?q={query}") == []


def test_a_file_that_its_user_also_sent_elsewhere_leads_a_member_only_to_the_shared_chat(
    api, ada, editor, conversation
):
    file = {"id": attachment_row(ada, "A walrus").pk}
    send(ada, api.conversation(), file)
    shared = send(ada, conversation, file)

    assert [hit["message"] for hit in editor.listing("/api/search/?q=walrus")] == [str(shared.pk)]
    assert len(api.listing("/api/search/?q=walrus")) == 2


def test_a_member_gets_no_photo_out_of_a_files_text_but_every_number(api, ada, editor, conversation):
    photo = base64.b64encode(samples.image("JPEG")).decode()
    numbers = "DE89370400440532013000\nDE02120300000000202051\n1500 EUR"
    file = upload(api, f"{numbers} ![A walk](data:image/jpeg;base64,{photo})".encode(), "walk.md")
    send(ada, conversation, file)

    assert photo in reading(api, file)["text"]
    assert reading(editor, file)["text"] == f"{numbers} ![A walk](data:image/jpeg;base64,[An encoded file])"
