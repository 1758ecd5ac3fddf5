import pytest
from django.contrib.admin.models import LogEntry

from accounts.models import User
from assistant.metering.budgets import status_of
from assistant.models import BILLION, Defaults, Usage
from privacy.audit import Actor
from privacy.erasure.account import erase_user
from privacy.models import Channel

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def signed_in(client, root):
    client.force_login(root)


@pytest.fixture
def set_budget(client, ada):
    def set_budget(**fields):
        has_one = User.objects.filter(pk=ada.pk, budget__isnull=False).count()
        account = {
            "username": "ada",
            "is_active": "on",
            "date_joined_0": "2026-01-01",
            "date_joined_1": "12:00",
        }
        inlines = {"tokens-TOTAL_FORMS": 0, "tokens-INITIAL_FORMS": 0}
        inlines |= {"budget-TOTAL_FORMS": 1, "budget-INITIAL_FORMS": has_one, "budget-0-user": ada.pk}
        budget = {f"budget-0-{name}": value for name, value in fields.items()}
        return client.post(f"/admin/accounts/user/{ada.pk}/change/", account | inlines | budget)

    return set_budget


def test_the_defaults_are_one_row_that_a_look_does_not_create(client):
    page = "/admin/assistant/defaults/"
    assert "System prompt" in client.get(page).text
    assert not Defaults.objects.exists()

    for budget in (5, 7):
        client.post(page, {"system_prompt": "Be brief.", "monthly_budget": budget, "currency": "EUR"})

    assert list(Defaults.objects.values_list("monthly_budget", "currency")) == [(7, "EUR")]
    assert client.get("/admin/assistant/defaults/add/").status_code == 403


def test_a_user_has_the_default_an_amount_or_no_limit(set_budget, ada):
    Defaults.objects.create(monthly_budget=5)
    steps = [
        ({}, 5 * BILLION),
        ({"no_limit": "on"}, None),
        ({"monthly": 0}, 0),
        ({"DELETE": "on"}, 5 * BILLION),
    ]

    for fields, budget in steps:
        assert set_budget(**fields).status_code == 302
        assert status_of(ada.pk).budget == budget


@pytest.mark.parametrize("fields", [{"monthly": ""}, {"monthly": -1}, {"monthly": 3, "no_limit": "on"}])
def test_an_unclear_budget_changes_nothing(set_budget, ada, fields):
    set_budget(monthly=2)

    assert "errornote" in set_budget(**fields).text
    assert status_of(ada.pk).budget == 2 * BILLION


def test_a_users_page_shows_their_month_unless_they_are_restricted(client, ada):
    Defaults.objects.create(monthly_budget=5)
    Usage.objects.create(user=ada, input_tokens=1, cost=BILLION // 4)
    page = f"/admin/accounts/user/{ada.pk}/change/"
    assert "0.25 USD spent of 5.00" in client.get(page).text

    User.objects.filter(pk=ada.pk).update(restricted=True)

    assert "USD spent" not in client.get(page).text


def test_the_log_of_a_budget_goes_with_its_user(set_budget, ada, root):
    set_budget(monthly=2)
    assert "budget" in LogEntry.objects.get().change_message

    erase_user(ada.pk, Actor(Channel.ADMIN, root))

    assert not LogEntry.objects.exists()
