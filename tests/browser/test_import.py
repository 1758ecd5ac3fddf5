from playwright.sync_api import expect

from tests.browser.axe import audit
from tests.conversations.imports.exports import chatgpt, encoded, zipped
from tests.harness.client import Client


def test_a_user_imports_an_export_and_reads_it(chat, page):
    def hand_in(data):
        page.get_by_label("Export file").set_input_files(
            {"name": "a.zip", "mimeType": "application/zip", "buffer": data}
        )
        chat.button("Import").click()

    chat.button("ada").click()
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Import chats").click()
    hand_in(b"")
    expect(page.get_by_role("alert")).to_have_text("This file is empty.")

    def while_uploading(route):
        expect(page.get_by_role("progressbar", name="Uploading")).to_be_visible()
        route.continue_()

    page.route("**/api/imports/?*", while_uploading, times=1)
    hand_in(b"Not an export")
    expect(page.get_by_text("This file holds no conversations")).to_be_visible()

    sound, files = chatgpt(), [{"id": "file-1", "name": "jam.txt"}, {"id": "file-2", "name": "<i>gone.png"}]
    sound["mapping"]["q"]["message"]["metadata"] = {"attachments": files}
    chats = encoded(sound, {"title": "<b>Broken</b>", "mapping": 1})
    hand_in(zipped({"conversations.json": chats, "file-1.dat": "Boil."}))
    expect(page.get_by_role("status")).to_have_text("Finished")
    expect(page.get_by_role("row", name="Messages added")).to_contain_text("3")
    expect(page.get_by_text("<b>Broken</b>")).to_be_visible()
    expect(page.get_by_text("a.zip")).to_have_count(2)
    page.get_by_text("Files that the export names but does not hold: 1").click()
    expect(page.get_by_text("<i>gone.png")).to_be_visible()
    audit(page)
    page.get_by_role("link", name="Back to the chat").click()
    page.get_by_role("link", name="Quinces").click()
    expect(page.get_by_text("A fruit, café-coloured")).to_be_visible()
    expect(page.get_by_text("jam.txt")).to_be_visible()


def test_an_open_tab_lists_what_was_imported(chat, page, server, ada):
    chat.send("Hello?")
    expect(page.get_by_role("link", name="Hello?")).to_be_visible()

    Client(ada, server).request("POST", "/api/imports/", raw=encoded(chatgpt()))

    expect(page.get_by_role("link", name="Quinces")).to_be_visible()
