"""A rule is all that a new model needs. The table of API tokens stands in for one."""

import pytest

from accounts.models import Token
from plumbing.privacy_registry import registry
from privacy.export.statement import statement
from privacy.retention import apply_retention
from steadychat.privacy import Personal, Retention

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def add_rule(monkeypatch):
    def add(**arguments):
        rule = Personal(
            model=Token,
            name="orders",
            holds="What you bought",
            subject="user",
            exported=("id", "user", "name", "created_at", "expires_at"),
            withheld={"digest": "It is a secret."},
            **arguments,
        )
        monkeypatch.setitem(registry, Token, rule)

    return add


def test_its_retention_is_applied_and_the_export_states_it_with_its_recipients(add_rule, ada):
    add_rule(
        retention=Retention(lambda: "Orders are kept for a day.", Token.objects.all().delete),
        recipients=lambda user: [f"The courier of {user}."],
    )
    Token.objects.create(user=ada, name="Flowers", digest="1")

    apply_retention()

    told = statement(ada.pk)
    assert not Token.objects.exists()
    assert "Orders are kept for a day." in told["retention"]
    assert f"The courier of {ada.pk}." in told["recipients"]["others"]


def test_a_retention_that_fails_does_not_stop_the_others(add_rule, monkeypatch):
    emptied = []
    add_rule(retention=Retention(str, lambda: 1 / 0))
    monkeypatch.setattr("privacy.retention.release_space", lambda: emptied.append(True))

    apply_retention()

    assert emptied
