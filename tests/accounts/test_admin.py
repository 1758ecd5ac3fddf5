import pytest
from django.contrib import admin
from django.urls import reverse

from accounts.models import Token, User
from tests.conftest import PASSWORD

USERS = "/admin/accounts/user/"


@pytest.fixture
def staff(client, root):
    client.force_login(root)
    return client


def test_the_admin_has_no_sign_in_of_its_own_and_is_closed_to_users(client, ada):
    assert client.get("/admin/", follow=True).request["PATH_INFO"] == "/accounts/login/"

    client.force_login(ada)

    assert client.get(USERS, follow=True).status_code == 403


@pytest.mark.parametrize("model", admin.site._registry, ids=lambda model: model._meta.label)
def test_every_list_opens_and_can_be_searched(staff, model):
    path = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")

    assert {staff.get(path, {"q": query}).status_code for query in ("", "ada", "\x00")} == {200}


def test_staff_add_users_but_no_name_twice_in_another_case(staff):
    for name in ("Émile", "éMILE"):
        staff.post(
            f"{USERS}add/",
            {"username": name, "password1": PASSWORD, "password2": PASSWORD}
            | {"tokens-TOTAL_FORMS": 0, "tokens-INITIAL_FORMS": 0},
        )

    assert set(User.objects.values_list("username", flat=True)) == {"root", "Émile"}


def test_a_users_page_names_their_tokens_without_the_hashes(staff, ada):
    Token.issue(ada, "Nightly script")

    page = staff.get(f"{USERS}{ada.pk}/change/").text

    assert "Nightly script" in page
    assert Token.objects.get().digest not in page


def test_a_user_cannot_be_deleted_by_a_bare_cascade(staff, ada):
    assert staff.post(f"{USERS}{ada.pk}/delete/", {"post": "yes"}).status_code == 403
