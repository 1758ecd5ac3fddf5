import codecs
import csv
import io
from datetime import UTC, datetime

import pytest
from asgiref.sync import async_to_sync
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from assistant.admin import charts, spreadsheet
from assistant.metering.reports import RESTRICTED, Line
from assistant.models import BILLION, Budget, Usage
from tests.harness.client import Client

pytestmark = pytest.mark.django_db(transaction=True)

REPORT = "/admin/assistant/usage/"
MARCH = {"first": "2025-03-01", "last": "2025-03-31"}
CENT = BILLION // 100


def spend(user, cents=1, model="small", *, at=None, **fields):
    usual = {"input_tokens": 1000, "output_tokens": 10, "estimated": False, "cost": cents * CENT}
    Usage.objects.create(user=user, model=model, created_at=at or timezone.now(), **usual | fields)


def figures(chart):
    return [(bar.line.name, bar.line.cost // CENT) for bar in chart.bars if bar.line.calls]


@pytest.fixture
def report(client, root):
    client.force_login(root)
    return lambda **period: client.get(REPORT, period)


@pytest.fixture
def download(client, root):
    async def read(response):
        return b"".join([chunk async for chunk in response.streaming_content])

    def download():
        client.force_login(root)
        body = async_to_sync(read)(client.get(f"{REPORT}csv/"))
        assert body.startswith(codecs.BOM_UTF8)
        return list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"), newline="")))

    return download


@pytest.mark.parametrize("path", [REPORT, f"{REPORT}csv/"])
def test_the_report_opens_only_for_staff_with_its_permission(client, make_user, path):
    assert client.get(path).status_code == 302
    client.force_login(clerk := make_user("clerk", is_staff=True))
    assert client.get(path).status_code == 403

    clerk.user_permissions.add(Permission.objects.get(codename="view_usage"))

    assert client.get(path).status_code == 200


def test_the_report_adds_up_the_settled_calls_of_its_period(report, ada, bob):
    spend(ada, 1, at=datetime(2025, 3, 1, tzinfo=UTC))
    spend(ada, 2, "large", at=datetime(2025, 3, 31, 23, 59, 59, tzinfo=UTC))
    spend(bob, 4, at=datetime(2025, 3, 31, tzinfo=UTC), estimated=True)
    spend(bob, at=datetime(2025, 3, 31, tzinfo=UTC), cost=None)
    spend(bob, 8, at=datetime(2025, 4, 1, tzinfo=UTC))

    shown = (response := report(**MARCH)).context

    assert shown["total"] == Line("", 3, 1, 3000, 30, 7 * CENT)
    assert figures(shown["days"]) == [("2025-03-01", 1), ("2025-03-31", 6)]
    assert figures(shown["users"]) == [("bob", 4), ("ada", 3)]
    assert figures(shown["models"]) == [("small", 5), ("large", 2)]
    assert "<td>≈ 0.04</td>" in response.text
    assert "<td>0.03</td>" in response.text


def test_without_prices_the_bars_show_tokens(report, ada, bob):
    spend(ada, 0, output_tokens=1000)
    spend(bob, 0, output_tokens=0)

    assert [bar.length for bar in report().context["users"].bars] == ["100.000%", "50.000%"]


def test_more_users_take_no_more_queries_and_the_smallest_share_a_line(report, make_user):
    with CaptureQueriesContext(connection) as none:
        assert "No model was called" in report().text
    expected = len(none)
    for number in range(charts.MOST_BARS + 2):
        spend(make_user(f"user{number}"), model=f"model{number}")

    with CaptureQueriesContext(connection) as many:
        assert figures(report().context["users"])[-1] == ("(2 more)", 2)
    assert len(many) == expected


@pytest.mark.parametrize("period", [{"first": "soon"}, {"last": "2025-02-01"}, {"last": "9999-12-31"}])
def test_a_bad_period_is_explained(client, report, period):
    assert "errornote" in report(**MARCH | period).text
    assert "errornote" in client.get(f"{REPORT}csv/", MARCH | period).text


def test_restricted_users_are_counted_together_and_not_named(report, download, make_user):
    for name in ("zenobia", "zeno"):
        spend(make_user(name, restricted=True))

    assert figures(report().context["users"]) == [(RESTRICTED, 2)]
    assert "zeno" not in report().text + str(download())


def test_the_csv_has_each_call_once_across_pages(download, ada, monkeypatch):
    monkeypatch.setattr(spreadsheet, "PAGE_ROWS", 2)
    now = timezone.now()
    for cents in range(5):
        spend(ada, cents, at=now if cents else None)

    assert sorted(row["cost"] for row in download()) == [f"0.0{cents}0000000" for cents in range(5)]


@pytest.mark.parametrize(
    ("model", "cell"),
    [
        *((text, f"'{text}") for text in ("=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1")),
        ("a;=1", "a;'=1"),
        ('modèle-4, "mini"', 'modèle-4, "mini"'),
    ],
)
def test_no_name_becomes_a_formula(download, make_user, model, cell):
    spend(make_user("@ada"), model=model)

    assert [(row["user"], row["model"]) for row in download()] == [("'@ada", cell)]


def test_the_api_gives_a_user_their_own_month(client, ada, bob):
    Budget.objects.create(user=ada, monthly=5)
    spend(ada, 25, estimated=True)
    spend(ada, at=datetime(2025, 3, 1, tzinfo=UTC))
    spend(bob)

    usage = Client(ada).get("/api/usage/")

    total = {"calls": 1, "input_tokens": 1000, "output_tokens": 10, "estimated": True, "cost": "0.250000000"}
    assert usage.pop("resets_at").endswith("-01T00:00:00Z")
    assert usage == {
        "currency": "USD",
        "budget": "5.000000000",
        "reserved": "0.000000000",
        "total": total,
        "models": [{"model": "small", "provider": ""} | total],
    }
    assert client.get("/api/usage/").status_code == 401


@pytest.mark.parametrize(
    ("budget", "shown", "used_up"), [(1, "0.25 of 1.00", False), (0, "0.25 of 0.00", True)]
)
def test_the_settings_show_spending_against_the_budget(client, ada, budget, shown, used_up):
    Budget.objects.create(user=ada, monthly=budget)
    spend(ada, 25, "<b>large")
    client.force_login(ada)

    page = client.get("/settings/").text

    assert f"{shown} USD spent" in page
    assert ("used up" in page) == used_up
    assert "&lt;b&gt;large" in page


def test_without_prices_or_a_budget_the_settings_show_only_tokens(client, ada):
    spend(ada, 0)
    client.force_login(ada)

    page = client.get("/settings/").text

    assert "<td>1,000</td>" in page
    assert "USD" not in page
    assert "Cost" not in page
