import re
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pytest
import requests
from django.apps import apps

from accounts import first_run
from accounts.models import User
from chatproject.doctor.findings import Fine, Note, Problem
from chatproject.management.commands.doctor import CHECKS
from tests.conftest import PASSWORD
from tests.harness.waiting import PATIENCE

pytestmark = pytest.mark.django_db


def form(name="grace", password=PASSWORD):
    return {"username": name, "password1": password, "password2": password}


def test_the_link_makes_an_administrator_and_signs_them_in(client):
    response = client.post(first_run.path(), form())

    assert (response.url, User.objects.get().is_superuser) == ("/", True)
    assert client.get("/admin/").status_code == 200


@pytest.mark.parametrize("query", ["", "?key=", "?key=" + "0" * 32, "?key=%00%ED%A0%80"])
def test_the_page_does_not_exist_without_its_key(client, query):
    assert client.post(f"/accounts/first-run/{query}", form()).status_code == 404
    assert not User.objects.exists()


def test_the_key_differs_between_installations_and_no_page_gives_it_away(client, settings):
    key = first_run.path().partition("=")[2]
    assert key not in client.get("/", follow=True).text

    settings.SECRET_KEY = "that of another installation"

    assert not first_run.accepts(key)


@pytest.mark.parametrize("mistake", [form(password="password"), form("a\x00b"), form("")])
def test_a_mistake_in_the_form_does_not_use_the_link_up(client, mistake):
    assert client.post(first_run.path(), mistake).context["form"].errors
    assert first_run.link_works()


def test_the_link_works_once(client):
    for name in ("grace", "mallory"):
        client.post(first_run.path(), form(name))
        client.logout()

    assert User.objects.get().username == "grace"


def test_an_ordinary_account_does_not_use_the_link_up(client, ada):
    client.post(first_run.path(), form())

    assert User.objects.get(is_superuser=True).username == "grace"


def test_an_administrator_appointed_in_another_way_does(ada):
    ada.is_superuser = True
    ada.save()

    assert not first_run.link_works()


def test_an_upgrade_does_not_revive_a_link_that_an_ordinary_account_used_up(ada):
    migration = import_module("accounts.migrations.0002_access_and_addresses")

    migration.keep_first_run_link_closed(apps, None)

    assert not first_run.link_works()


ADMIN = {"is_staff": True, "is_superuser": True}


@pytest.mark.parametrize(
    ("account", "kind", "advice"),
    [
        (None, Note, "open the link"),
        ({}, Problem, "open the link"),
        (ADMIN | {"password": "!"}, Problem, "changepassword grace"),
        (ADMIN | {"is_active": False}, Problem, "add_user NAME --admin"),
        (ADMIN, Fine, "can sign in"),
    ],
)
def test_doctor_says_how_to_get_an_administrator(make_user, account, kind, advice):
    if account is not None:
        make_user("grace", **account)

    (finding,) = CHECKS["Accounts"]()

    assert (type(finding), advice in finding.text) == (kind, True)


def test_the_link_stays_dead_after_the_last_administrator_is_gone(client, root):
    root.delete()

    client.post(first_run.path(), form())

    assert not User.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_of_people_who_race_one_wins_and_the_link_is_never_printed_again(site, server):
    link, together = re.search(r"http\S+first-run\S+", server.output)[0], threading.Barrier(4)

    def submit(name):
        with requests.Session() as browser:
            token = browser.get(link, timeout=PATIENCE).cookies["csrftoken"]
            together.wait(PATIENCE)
            response = browser.post(link, form(name), headers={"X-CSRFToken": token}, timeout=PATIENCE)
            assert response.status_code < 500
            return "sessionid" in browser.cookies

    with ThreadPoolExecutor(4) as threads:
        signed_in = list(threads.map(submit, "abcd"))

    assert (sum(signed_in), User.objects.count()) == (1, 1)
    User.objects.all().delete()
    assert "first-run" not in site.serve().output
