"""A rule is all that a case needs of an operator's model. Stored imports and tokens stand in for some."""

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from accounts.models import Token
from conversations.models import Import
from plumbing.privacy_registry import registry
from steadychat.privacy import Personal


@pytest.fixture
def order(transactional_db, monkeypatch, ada):
    exported = ("id", "user", "summary")
    rule = Personal(model=Import, name="orders", holds="Orders", subject="user", exported=exported)
    monkeypatch.setitem(registry, Import, rule)
    summary = {"to": {"first": "Zoë", "last": "Quokka"}, "items": ["Flowers"], "count": 2}
    return Import.objects.create(user=ada, status="complete", summary=summary, file=ContentFile("x", "order"))


@pytest.mark.parametrize("task", ["redact", "erase"])
def test_a_hit_is_redacted_in_place_or_erased_and_its_file_goes(officer, order, task):
    assert "Orders" in officer.search("Zoe Quokka").text

    assert officer.carry_out(task).is_verified

    redacted = order.summary | {"to": {"first": "███", "last": "██████"}}
    assert list(Import.objects.values_list("summary", "file")) == (
        [(redacted, "")] if task == "redact" else []
    )
    assert not default_storage.exists(order.file.name)


def test_a_row_that_refuses_is_left_whole_and_its_error_is_not_logged(
    officer, order, ada, monkeypatch, caplog
):
    def refuse(_):
        raise ValueError("Quokka is protected")

    monkeypatch.setattr(Import, "delete", refuse)
    Token.objects.create(user=ada, name="Quokka", digest="1")
    officer.search("Quokka")

    receipt = officer.carry_out("erase")

    assert (Token.objects.get().name, default_storage.exists(order.file.name)) == ("", True)
    assert (receipt.is_verified, officer.finding(order).outcome) == (False, "failed")
    assert "Quokka" not in caplog.text
