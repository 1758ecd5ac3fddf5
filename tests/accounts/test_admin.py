import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission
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
    staff.post(f"{USERS}{ada.pk}/delete/", {"post": "yes"}, follow=True)
    staff.post(USERS, {"action": "delete_selected", "_selected_action": ada.pk, "post": "yes"})

    assert User.objects.filter(pk=ada.pk, is_active=True).exists()


@pytest.fixture
def clerk(client, make_user):
    """May do anything to users and groups, and is no superuser."""
    clerk = make_user("clerk", is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(content_type__app_label__in=["accounts", "auth"]))
    client.force_login(clerk)
    return clerk


def change(client, user, **fields):
    unchanged = {"username": user.username, "date_joined_0": "2020-01-01", "date_joined_1": "12:00"}
    unchanged |= {"is_active": "on", "tokens-TOTAL_FORMS": 0, "tokens-INITIAL_FORMS": 0}
    unchanged |= {"budget-TOTAL_FORMS": 0, "budget-INITIAL_FORMS": 0}
    return client.post(f"{USERS}{user.pk}/change/", unchanged | fields)


def test_staff_change_accounts_but_give_nobody_any_power(client, clerk, ada):
    group, permission = Group.objects.create(name="Officers"), Permission.objects.get(codename="erase_user")
    powers = {"is_staff": "on", "is_superuser": "on", "groups": group.pk, "user_permissions": permission.pk}

    for user in (clerk, ada):
        change(client, user, first_name="Changed", **powers)
        user.refresh_from_db()

        assert user.first_name == "Changed"
        assert not user.has_perm("privacy.erase_user")
        assert not user.groups.exists()
    assert not ada.is_staff


def test_only_a_superuser_sets_someones_password(client, clerk, ada):
    assert client.get(f"{USERS}{ada.pk}/password/").status_code == 403


def test_a_superuser_hands_out_power(staff, ada):
    change(staff, ada, is_staff="on", user_permissions=Permission.objects.get(codename="erase_user").pk)

    assert User.objects.get(pk=ada.pk, is_staff=True).has_perm("privacy.erase_user")


@pytest.mark.parametrize("power", ["is_superuser", "is_staff"])
def test_staff_cannot_take_over_a_colleagues_account(client, clerk, make_user, power):
    colleague = make_user("colleague", **{power: True})
    password = {"password1": "a new long phrase", "password2": "a new long phrase"}

    assert change(client, colleague).status_code == 403
    assert client.post(f"{USERS}{colleague.pk}/password/", password).status_code == 403


@pytest.mark.parametrize("page", ["add/", "{}/change/", "{}/delete/"])
def test_staff_cannot_change_what_a_group_may_do(client, clerk, page):
    group = Group.objects.create(name="Clerks")

    assert client.post(f"/admin/auth/group/{page.format(group.pk)}", {"name": "All"}).status_code == 403
