import io

import pytest
from django.core.management import call_command
from django.db import models
from django.test.utils import isolate_apps

from accounts.models import Token, User
from plumbing.privacy_registry import Impersonal, Personal, register, registry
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


def test_a_model_with_a_key_to_the_user_cannot_be_called_impersonal(note):
    rule = Impersonal(model=note, reason="Nothing to see.")

    assert complaints(note, rule) == [("privacy.E003", "writer"), ("privacy.E003", "reader")]


def test_a_model_cannot_have_two_rules():
    with pytest.raises(ValueError, match="already"):
        register(Impersonal(model=Token, reason="Nothing to see."))


def test_the_manuals_table_is_the_registrys():
    call_command("privacy_table", stdout=(output := io.StringIO()))

    assert (ROOT / "docs/privacy-registry.md").read_text() == output.getvalue()
