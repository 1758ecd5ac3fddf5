"""People check what the model reads of a file."""

from playwright.sync_api import expect

from tests.browser.axe import audit
from tests.browser.test_attachments import expect_attached
from tests.conversations.attachments import samples


def test_a_guessed_encoding_is_corrected_in_the_draft_and_the_file_is_then_found_by_its_text(
    chat, provider, page
):
    chat.attach({"clients.csv": "name\n<b>Jürgen</b> Müller\n".encode("mac-roman")})
    expect(chat.main).to_contain_text("clients.csv was read as Western European (Windows)")
    expect(chat.main.locator("samp")).to_contain_text("<b>JŸrgen</b>")

    held = []
    page.route("**/reading/", lambda route: held.append(route))
    with page.expect_request("**/reading/"):
        chat.main.get_by_label("Encoding").select_option(label="Western European (Mac)")
    expect(chat.button("Send")).to_be_disabled()
    held[0].continue_()
    expect(chat.main.locator("samp")).to_contain_text("<b>Jürgen</b>")
    audit(page)
    chat.composer.press("Enter")
    (call := provider.next_call()).answer("Read.")
    assert "Jürgen</b> Müller" in call.messages[-1][1]
    chat.expect_finished("Read.")

    chat.button("Edit message").click()
    expect(chat.main.get_by_role("button", name="Remove clients.csv")).to_be_visible()
    expect(chat.main.get_by_label("Encoding")).to_have_count(0)

    page.get_by_role("searchbox").fill("muller")
    hit = chat.sidebar.locator(".hits").get_by_role("link")
    expect(hit).to_contain_text("clients.csv")
    expect(hit.locator("mark")).to_have_text("Müller")


def test_a_file_opens_to_what_the_model_reads_and_a_tiff_has_a_preview(chat, page):
    chat.attach({"log.txt": b"A line.\n" * 7000 + b"The end", "fax.tiff": samples.image("TIFF", (300, 200))})
    expect_attached(chat, "log.txt", "fax.tiff")
    expect(chat.chips.locator("img")).to_have_js_property("naturalWidth", 300)
    dialog = page.get_by_role("dialog", name="What the model reads")

    chat.button("log.txt").click()
    dialog.get_by_role("button", name="Show more").click()
    expect(dialog).to_contain_text("A line. The end")
    audit(page)
    page.keyboard.press("Escape")

    chat.button("fax.tiff").click()
    expect(dialog.get_by_role("img", name="fax.tiff")).to_have_js_property("naturalWidth", 300)
