import zipfile

import pytest
from playwright.sync_api import expect

from accounts.models import User
from conversations.models import Message
from tests.harness.client import Client
from tests.privacy.working import finish_deleting


@pytest.fixture
def admin(page, sign_in, site, root, ada):
    """Signed in to a server without a worker, on which Ada has written something."""
    Client(ada, server := site.serve("--no-worker")).send("Zenobia owes me a book")
    sign_in(server, root).button("root").click()
    page.get_by_role("link", name="Administration").click()
    return page


def follow(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()


def confirm(page, phrase):
    page.get_by_label("To confirm").fill(phrase)
    page.get_by_role("button", name="Erase permanently").click()


def test_a_registered_request_leads_to_an_export_that_a_worker_builds(admin, site):
    follow(admin, "Requests", "Add request")
    admin.get_by_label("Kind").select_option("access")
    admin.locator(".field-user .select2").click()
    admin.get_by_role("option", name="ada").click()
    admin.get_by_role("button", name="Save", exact=True).click()
    follow(admin, "Export data")
    admin.get_by_label("Why do you need to read this?").fill("She asked for a copy by letter.")
    admin.get_by_role("button", name="Continue").click()
    admin.get_by_role("button", name="Build an export").click()
    expect(admin.get_by_text("Waiting to start")).to_be_visible()

    site.worker()
    with admin.expect_download() as download:
        follow(admin, "Download")

    archive = zipfile.ZipFile(download.value.path())
    assert any(b"Zenobia owes me a book" in archive.read(name) for name in archive.namelist())


def test_an_erasure_waits_for_a_legal_hold_to_be_lifted(admin):
    follow(admin, "Users", "ada", "Hold or restrict")
    admin.get_by_role("button", name="Place a legal hold").click()
    expect(admin.get_by_text("The legal hold is in place.")).to_be_visible()
    follow(admin, "ada", "Erase account")
    expect(admin.get_by_role("alert")).to_contain_text("under a legal hold")

    follow(admin, "ada", "Hold or restrict")
    admin.get_by_role("button", name="Lift the legal hold").click()
    expect(admin.get_by_text("The legal hold is lifted.")).to_be_visible()
    follow(admin, "ada", "Erase account")
    confirm(admin, "ada")

    expect(admin.get_by_role("heading", name="View erasure receipt")).to_be_visible()
    expect(admin.get_by_role("row", name="Messages 2")).to_be_visible()
    finish_deleting()
    assert not Message.objects.exists()


def test_the_ordinary_delete_goes_the_same_way(admin, bob, eve):
    follow(admin, "Users", "ada", "Delete")
    confirm(admin, "ada")
    expect(admin.get_by_text("1 account is being erased.")).to_be_visible()

    follow(admin, "Users")
    for name in ("bob", "eve"):
        admin.get_by_role("checkbox", name=name).check()
    admin.get_by_label("Action:").select_option("delete_selected")
    admin.get_by_role("button", name="Go").click()
    confirm(admin, "erase 2 accounts")

    expect(admin.get_by_text("2 accounts are being erased.")).to_be_visible()
    finish_deleting()
    assert User.objects.get().username == "root"
