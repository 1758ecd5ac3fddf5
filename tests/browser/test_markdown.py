from playwright.sync_api import expect


def test_nothing_that_a_model_or_a_user_writes_runs_or_loads(chat, ask, provider):
    markup = (
        "*Safe* &amp; <script>document.title = 'ran'</script> <svg onload='alert(1)'> "
        f"![chart]({provider.url}/chart.png) <img src='{provider.url}/raw.png'> [link](javascript:alert(1))"
    )
    requests = []
    chat.page.on("request", lambda request: requests.append(request.url))

    ask(markup).answer(markup)

    expect(chat.button("Regenerate")).to_be_visible()
    expect(chat.questions).to_have_text(markup)
    expect(chat.answers).to_contain_text("Safe & <script>")
    expect(chat.answers.locator("em")).to_have_text("Safe")
    expect(chat.answers.get_by_role("link")).to_have_text(["chart"])
    expect(chat.main.locator("script, img, [onload]")).to_have_count(0)
    assert not [url for url in requests if url.startswith(provider.url)]


def test_code_is_highlighted_and_can_be_copied(chat, ask):
    chat.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    ask().answer("```python\nreturn '<b>'\n```")
    expect(chat.answers.locator(".hljs-string")).to_have_text("'<b>'")

    chat.button("Copy code").click()

    expect(chat.button("Copied")).to_be_visible()
    assert chat.page.evaluate("navigator.clipboard.readText()") == "return '<b>'"


def test_code_can_be_copied_where_the_browser_offers_no_clipboard(chat, ask):
    chat.page.evaluate("delete Navigator.prototype.clipboard")
    ask().answer("```\none\n  two\n```")

    chat.button("Copy code").click()

    expect(chat.button("Copied")).to_be_focused()
    chat.composer.press("ControlOrMeta+V")
    expect(chat.composer).to_have_value("one\n  two")
