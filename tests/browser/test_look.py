from playwright.sync_api import expect

LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="77" height="77"><circle r="77"/></svg>'


def test_the_operators_name_and_logo_greet_and_a_suggestion_starts_a_chat_that_gets_a_title(
    site, sign_in, ada, provider, page, tmp_path
):
    (logo := tmp_path / "logo.svg").write_text(LOGO)
    site.env |= {"STEADYCHAT_NAME": "Harbour", "STEADYCHAT_LOGO": str(logo), "STEADYCHAT_AUTO_TITLE": "true"}
    page.goto((server := site.serve()).url)
    expect(page.get_by_role("link", name="Harbour").locator("img")).to_have_js_property("naturalWidth", 77)
    chat = sign_in(server, ada)
    expect(chat.sidebar).to_contain_text("Harbour")
    expect(chat.sidebar.locator("img")).to_have_js_property("naturalWidth", 77)

    chat.button("Explain how tides work").click()
    provider.next_call().answer("The Moon pulls.")
    provider.next_call().answer("Moon and tides")

    expect(chat.rows.get_by_role("link")).to_have_text("Moon and tides")
    expect(page).to_have_title("Moon and tides · Harbour")
    for width in (1440, 390):
        page.set_viewport_size({"width": width, "height": 844})
        for part in (chat.questions, chat.answers, chat.composer):
            expect(part).to_be_in_viewport(ratio=1)
