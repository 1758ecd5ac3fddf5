from playwright.sync_api import expect

from tests.browser.chat import Chat


def follow(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()


def press(page, button):
    """Does not wait for the next page, which may itself be waiting for the provider."""
    page.get_by_role("button", name=button, exact=True).click(no_wait_after=True)


def save(page):
    press(page, "Save")
    expect(page.locator(".messagelist .success")).to_contain_text("was")


def add_a_provider(page, provider):
    follow(page, "Providers", "Add provider")
    page.get_by_label("Name").fill("acme")
    page.get_by_label("Protocol").select_option("openai")
    page.get_by_label("URL").fill(provider.url)
    page.get_by_label("New key").fill("sk-acme")
    save(page)
    press(page, "Test connection")
    provider.next_call().list_models("large", "small")
    expect(page.get_by_text("The provider lists 2 models, but none was called.")).to_be_visible()


def discover_and_price_a_model(page, provider):
    press(page, "Discover models")
    provider.next_call().list_models("large", "small")
    page.get_by_label("large").check()
    press(page, "Add the ticked models")
    expect(page.get_by_text("Added 1 model.")).to_be_visible()
    follow(page, "large")
    page.get_by_label("Enabled").check()
    page.get_by_label("Input price").fill("2")
    page.get_by_label("Output price").fill("10")
    save(page)


def set_the_default_model_and_a_budget(page):
    follow(page, "Defaults")
    page.get_by_label("Default model").first.select_option(label="acme:large")
    save(page)
    follow(page, "Users")
    page.get_by_role("rowheader").get_by_role("link", name="root").click()
    page.locator("#budget-0").get_by_label("Monthly budget").fill("5")
    save(page)


def test_a_discovered_model_answers_and_its_cost_shows_to_user_and_admin(
    page, sign_in, server, provider, root
):
    sign_in(server, root).button("root").click()
    follow(page, "Administration")
    add_a_provider(page, provider)
    discover_and_price_a_model(page, provider)
    set_the_default_model_and_a_budget(page)

    page.goto(server.url)
    (chat := Chat(page)).send("Hello?")
    call = provider.next_call()
    assert (call.body["model"], call.headers["Authorization"]) == ("large", "Bearer sk-acme")
    call.say("Hello.")
    call.finish(tokens=(500_000, 25_000))
    chat.expect_finished("Hello.")

    page.goto(f"{server.url}/settings/")
    expect(page.get_by_role("progressbar", name="1.25 of 5.00 USD spent")).to_be_visible()
    page.goto(f"{server.url}/admin/")
    follow(page, "Usage")
    expect(page.get_by_role("table", name="Usage by user")).to_contain_text("root 1 500,000 25,000 1.25")
    with page.expect_download() as download:
        press(page, "Download CSV")
    assert "large,500000,25000,0,1.250000000,USD" in download.value.path().read_text()
