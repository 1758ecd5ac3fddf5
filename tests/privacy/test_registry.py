import io

import pytest
from django.core.management import call_command
from django.db import models
from django.test.utils import isolate_apps

from accounts.models import Token, User
from plumbing.privacy_registry import Impersonal, Personal, personal_rules, register, registry
from privacy.checks import check_model, check_registry
from tests.harness.site import ROOT


@pytest.fixture
def note():
    with isolate_apps("privacy"):

        class Note(models.Model):
            writer = models.ForeignKey(User, models.CASCADE, related_name="+")
            reader = models.ForeignKey(User, models.CASCADE, related_name="+")
            text = models.TextField()

            class Meta:
                app_label = "privacy"

            def __str__(self):
                return self.text

        yield Note


@pytest.fixture
def memo():
    with isolate_apps("privacy"):

        class Memo(models.Model):
            writer = models.ForeignKey(User, models.CASCADE, related_name="+")
            heading = models.CharField(max_length=20)
            text = models.JSONField()

            class Meta:
                app_label = "privacy"

            def __str__(self):
                return self.heading

        yield Memo


def complaints(model, rule):
    return [(error.id, error.msg.split("'")[1]) for error in check_model(model, rule)]


def test_every_model_is_classified():
    assert check_registry() == []


@pytest.mark.parametrize("model", [Token, User.groups.through])
def test_a_model_without_a_rule_fails_the_check(monkeypatch, model):
    monkeypatch.delitem(registry, model)

    assert [(error.id, error.obj) for error in check_registry()] == [("privacy.E001", model)]


def test_an_unclassified_field_and_an_uncovered_key_fail_the_check(note):
    rule = Personal(
        model=note,
        name="notes",
        holds="Notes",
        subject="writer",
        exported=("id", "writer", "reader", "gone"),
        withheld={"text": ""},
    )

    assert complaints(note, rule) == [
        ("privacy.E002", "text"),
        ("privacy.E004", "gone"),
        ("privacy.E003", "reader"),
    ]


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ({}, []),
        ({"searched": ("text", "heading")}, []),
        ({"searched": ("text",), "not_searched": {"heading": "It is a code."}}, []),
        ({"searched": ("text",)}, [("privacy.E005", "heading")]),
        ({"not_searched": {"heading": "It is a code."}}, [("privacy.E005", "text")]),
        ({"searched": ("text",), "not_searched": {"heading": ""}}, [("privacy.E005", "heading")]),
        ({"searched": ("text", "heading", "gone")}, [("privacy.E004", "gone")]),
    ],
)
def test_the_name_search_reads_each_text_field_or_is_told_to_skip_it(memo, search, expected):
    exported = ("id", "writer", "heading", "text")
    rule = Personal(model=memo, name="memos", holds="Memos", subject="writer", exported=exported, **search)

    assert complaints(memo, rule) == expected


def test_the_erasure_order_does_not_depend_on_the_order_of_registration(monkeypatch):
    monkeypatch.setattr("plumbing.privacy_registry.registry", dict(reversed(registry.items())))

    names = [rule.name for rule in personal_rules()]

    expected = ["exports", "messages", "stream_sessions", "usage", "account"]
    assert [name for name in names if name in expected] == expected
    assert names[-1] == "account"


def test_a_model_with_a_key_to_the_user_cannot_be_called_impersonal(note):
    rule = Impersonal(model=note, reason="Nothing to see.")

    assert complaints(note, rule) == [("privacy.E003", "writer"), ("privacy.E003", "reader")]


def test_a_model_cannot_have_two_rules():
    with pytest.raises(ValueError, match="already"):
        register(Impersonal(model=Token, reason="Nothing to see."))


def test_the_manuals_table_is_the_registrys():
    call_command("privacy_table", stdout=(output := io.StringIO()))

    assert (ROOT / "docs/privacy-registry.md").read_text() == output.getvalue()
