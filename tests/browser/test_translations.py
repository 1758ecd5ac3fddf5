import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.conftest import PASSWORD
from tests.harness.client import Client

THREE_FORMS = "nplurals=3; plural=(n==1 ? 0 : n==2 ? 1 : 2);"


def mark_every_string(catalogue):
    """Translates each string into itself in «marks», and a script's plural into the number of its form."""
    subprocess.run(["msgen", "--no-wrap", "-o", catalogue, catalogue], check=True)
    header, entries = catalogue.read_text().split("\n\n", 1)
    header = re.sub(r"nplurals=.*;", THREE_FORMS, header)
    entries = re.sub(r'(?m)^msgstr "(.+)"$', r'msgstr "«\1»"', entries)
    forms = "".join(f'msgstr[{form}] "«{{count}}, form {form}»"\n' for form in range(3))
    if catalogue.name == "djangojs.po":
        entries = re.sub(r"(?m)(^msgstr\[\d\].*\n)+", forms, entries)
    catalogue.write_text(f"{header}\n\n{entries}")


@pytest.mark.skipif(not shutil.which("xgettext"), reason="gettext is not on PATH")
def test_the_operators_catalogue_translates_the_pages_and_no_other_language_is_half_used(
    page, site, ada, tmp_path
):
    site.env["STEADYCHAT_TRANSLATIONS"] = str(folder := tmp_path / "translations")
    assert site.run("translate", "he").stderr == ""
    for catalogue in folder.glob("he/LC_MESSAGES/*.po"):
        mark_every_string(catalogue)
    assert site.run("translate", "he", "--compile").stderr == ""
    (folder / "de/LC_MESSAGES").mkdir(parents=True)  # begun, and not compiled
    server = site.serve()

    def open_in(language):
        page.set_extra_http_headers({"Accept-Language": language})
        page.goto(server.url)

    for language in ("de-DE", "ar"):
        open_in(language)
        expect(page.locator("html[lang=en][dir=ltr]").get_by_label("Username")).to_be_visible()

    open_in("de, he;q=0.5")
    expect(page.locator("html[lang=he][dir=rtl] h1")).to_have_text("«Sign in»")
    page.locator("[name=login]").fill("ada")
    page.get_by_label("«Password»").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("textbox", name="«Message»")).to_be_focused()
    page.keyboard.press("ControlOrMeta+/")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.locator("kbd").evaluate_all("keys => keys.forEach((key) => key.remove())")
    untranslated = re.sub("«.*?»", " ", page.locator("#app").text_content())
    assert untranslated.split() == ["Steadychat", "aada", "scripted"]

    page.keyboard.press("Escape")
    for title in ("Tides", "Tidings"):
        Client(ada, server).conversation(title=title)
    page.get_by_role("searchbox").fill("tid")
    expect(page.get_by_role("navigation").get_by_role("heading")).to_have_text("«2, form 1»")
