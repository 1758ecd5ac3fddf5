"""A rule is all that a new model needs. The table of API tokens stands in for one."""

import pytest

from accounts.models import Token
from plumbing.privacy_registry import registry
from privacy import holds
from privacy.audit import COMMAND
from privacy.export.statement import statement
from privacy.models import AuditEntry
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


def test_the_name_search_reads_the_exported_text_of_a_rule_that_says_nothing_of_it(
    add_rule, client, root, ada, bob, eve
):
    add_rule()
    Token.objects.create(user=ada, name="Flowers for Quokka", digest="1")
    Token.objects.create(user=bob, name="Cake for Quokka", digest="2")
    Token.objects.create(user=eve, name="Tea", digest="quokka")
    holds.set_restriction(bob.pk, COMMAND, on=True)
    client.force_login(root)

    page = client.post("/admin/conversations/conversation/search/", {"name": "quokka"})

    assert [(hit.excerpt, author) for hit, author in page.context["hits"]] == [("Flowers for Quokka", ada)]
    assert "Orders" in page.text
    assert 'name="titles"' not in page.text
    assert list(AuditEntry.objects.filter(action="read").values_list("subject", "detail")) == [
        (ada.pk, {"data": "orders"})
    ]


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
