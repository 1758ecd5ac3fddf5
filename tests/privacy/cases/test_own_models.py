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


def test_a_hit_is_redacted_in_place_and_erased_with_its_file(officer, order):
    assert "Orders" in officer.search("Zoe Quokka").text

    officer.carry_out("redact")
    assert Import.objects.get().summary == order.summary | {"to": {"first": "███", "last": "██████"}}

    assert officer.carry_out("erase", order).is_verified
    assert (Import.objects.count(), default_storage.exists(order.file.name)) == (0, False)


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
