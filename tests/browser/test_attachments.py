import base64

from playwright.sync_api import expect

from conversations.attachments import limits
from conversations.models import Attachment
from tests.assistant.chat_models import add_model
from tests.browser.axe import audit
from tests.browser.test_model_picker import pick
from tests.conversations.attachments import samples
from tests.harness.site import START_SECONDS
from tests.harness.waiting import eventually

COPY_IMAGE = """(encoded) => {
    const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
    const image = new Blob([bytes], { type: "image/png" });
    return navigator.clipboard.write([new ClipboardItem({ "image/png": image })]);
}"""
PNG = samples.image("PNG", (256, 160))
DOCUMENTS = {
    "tides.pdf": samples.pdf("High tide at noon"),
    "letter.docx": samples.word("Dear Grace"),
    "budget.xlsx": samples.excel(May=[["Rent", 950]]),
    "cities.csv": "city\nZürich".encode("utf-16"),
}


def drop(page, *paths):
    """As the desktop does it: Playwright's own dragging carries no files."""
    browser = page.context.new_cdp_session(page)
    drag = {
        "x": 600,
        "y": 200,
        "data": {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1},
    }
    for step in ("dragEnter", "dragOver"):
        browser.send("Input.dispatchDragEvent", {"type": step, **drag})
    expect(page.get_by_text("Drop files to attach them")).to_be_visible()
    browser.send("Input.dispatchDragEvent", {"type": "drop", **drag})
    expect(page.get_by_text("Drop files to attach them")).to_have_count(0)


def expect_attached(chat, *names):
    expect(chat.chips).to_have_text(list(names))
    for chip in chat.chips.all():  # they are read one after another, each by a new process
        expect(chip.get_by_role("progressbar")).to_have_count(0, timeout=START_SECONDS * 1000)


def test_picked_dropped_and_pasted_files_reach_the_model_and_stay_in_an_edit(chat, provider, page, tmp_path):
    chat.attach(DOCUMENTS)
    (notes := tmp_path / "notes <b>#1.txt").write_text("Buy milk")
    drop(page, notes)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate(COPY_IMAGE, base64.b64encode(PNG).decode())
    chat.composer.press("ControlOrMeta+V")
    names = [*DOCUMENTS, notes.name, "image.png"]
    expect_attached(chat, *names)
    page.reload()
    expect(chat.chips.locator("img")).to_have_js_property("naturalWidth", 256)
    audit(page)

    chat.composer.press("Enter")
    (call := provider.next_call()).answer("Read.")
    for content in ("High tide at noon", "Dear Grace", "Rent", "Zürich", "Buy milk", "data:image/"):
        assert content in str(call.messages)
    chat.expect_finished("Read.")
    expect(chat.questions).to_have_count(0)
    expect(chat.main.get_by_role("img", name="image.png")).to_have_js_property("naturalWidth", 256)
    chat.button("cities.csv").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    page.keyboard.press("Escape")
    assert download.value.path().read_bytes() == DOCUMENTS["cities.csv"]
    audit(page)

    chat.button("Edit message").click()
    chat.button("Remove letter.docx").click()
    chat.attach({"more.txt": b"And bread"}, index=0)
    expect_attached(chat, *(name for name in names if name != "letter.docx"), "more.txt")
    chat.button("Send edit").click()
    told = str(provider.next_call().messages)
    assert ("High tide" in told, "And bread" in told, "Dear Grace" in told) == (True, True, False)


def test_a_file_that_cannot_be_used_says_why_and_the_draft_stays(chat, provider, page, tmp_path):
    add_model("small", url=provider.url, context_tokens=1000)
    page.reload()
    problems = chat.main.get_by_role("alert")
    chat.composer.fill("See these")
    with (huge := tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    (folder := tmp_path / "folder").mkdir()
    drop(page, huge, folder)
    chat.attach(
        {"locked.pdf": samples.pdf("Hi", user_password="secret"), "cut.docx": DOCUMENTS["letter.docx"][:2000]}
    )
    expect(problems).to_contain_text(["at most 25 MiB", "is a folder", "is encrypted", "is damaged"])
    audit(page)
    for name in ("huge.txt", "folder", "locked.pdf", "cut.docx"):
        chat.button(f"Remove {name}").click()

    chat.attach({"photo.png": PNG, "novel.txt": b"It was a dark night. " * 2000})
    expect_attached(chat, "photo.png", "novel.txt")
    pick(chat, "small")
    expect(problems).to_contain_text(["small cannot see images"], timeout=START_SECONDS * 1000)
    expect(chat.button("Send")).to_be_disabled()
    chat.button("Remove photo.png").click()
    eventually(lambda: Attachment.objects.count() == 1)

    chat.button("Send").click()
    expect(chat.main).to_contain_text("Not sent. With novel.txt, this message has about")
    chat.button("Edit").click()
    expect(chat.composer).to_have_value("See these")
    pick(chat, "scripted")
    chat.button("Send").click()
    assert str(provider.next_call().messages).count("dark night") == 2000


def test_a_slow_upload_shows_its_progress_and_holds_the_message_until_it_is_removed(chat, page):
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 50_000}
    browser = page.context.new_cdp_session(page)
    browser.send("Network.enable")
    browser.send("Network.emulateNetworkConditions", slow)
    chat.composer.fill("See this")

    chat.attach({"log.txt": b"A line.\n" * 300_000})
    progress = page.get_by_role("progressbar", name="Uploading log.txt")
    eventually(lambda: 0 < progress.evaluate("bar => bar.value") < 1)
    expect(chat.button("Send")).to_be_disabled()

    with page.expect_event("requestfailed"):
        chat.button("Remove log.txt").click()
    expect(chat.button("Send")).to_be_enabled()
    expect(chat.composer).to_be_focused()
