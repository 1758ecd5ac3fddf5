import dataclasses

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db.models import Q

from accounts.models import SignIn, User
from conversations.models import Attachment, Import, Message
from plumbing.privacy_registry import registry
from privacy.erasure import rows
from privacy.models import AuditEntry, SubjectRequest
from tests.conversations.attachments.uploading import attachment_row
from tests.privacy.erasure.refusals import refusal
from tests.privacy.everything import conversation_of, exchange


@pytest.fixture
def change_rule(monkeypatch):
    return lambda model, **new: monkeypatch.setitem(
        registry, model, dataclasses.replace(registry[model], **new)
    )


def hand_in(user):
    return Import.objects.create(user=user, file=ContentFile(b"Words", "chats.zip")).file.name


def test_a_users_rows_and_files_go_however_many_and_nobody_elses(ada, bob, change_rule):
    change_rule(
        SignIn, rows_per_fetch=2, also=lambda user: Q(browser=f"About {user}")
    )  # which no cascade would reach
    for browser in [*[f"About {ada.pk}"] * 3, "His"]:
        SignIn.objects.create(user=bob, browser=browser)
    Import.objects.create(user=ada, file="")
    files = [hand_in(ada), hand_in(bob)]
    assert rows.preview(ada.pk) == {"imports": 2, "sign_ins": 3, "account": 1}

    rows.remove(ada.pk)

    assert (rows.preview(ada.pk), SignIn.objects.get().browser) == ({}, "His")
    assert list(map(default_storage.exists, files)) == [False, True]


def test_rows_are_deleted_by_their_key_whichever_field_that_is(ada, change_rule):
    change_rule(User, erase=None)

    rows.remove(ada.pk)

    assert not User.objects.exists()


def test_the_account_outlasts_the_rules_that_were_registered_after_its_own(ada, monkeypatch):
    rule = registry[SubjectRequest]
    monkeypatch.setattr("plumbing.privacy_registry.registry", {User: registry[User], SubjectRequest: rule})
    SubjectRequest.objects.create(user=ada, kind="erasure", notes="From ada")

    rows.remove(ada.pk)

    assert SubjectRequest.objects.values_list("user", "notes").get() == (None, "")


def test_a_file_that_stays_is_named_and_keeps_the_row_that_leads_to_it(ada, monkeypatch):
    name = hand_in(ada)
    monkeypatch.setattr(FileSystemStorage, "delete", lambda *_: None)

    assert (
        refusal(rows.remove, ada.pk) == f"The erasure is not complete: the file {name} could not be deleted."
    )
    assert Import.objects.exists()


def test_that_holds_for_a_file_whose_row_would_go_with_its_message(ada, monkeypatch):
    exchange(ada, conversation_of(ada), "Look.", "I see.")
    file = ContentFile(b"Words", "words.txt")
    attachment_row(ada, message=Message.objects.first(), file=file, size=5)
    monkeypatch.setattr(FileSystemStorage, "delete", lambda *_: None)

    assert "could not be deleted" in refusal(rows.remove, ada.pk)
    assert Attachment.objects.exists()


def test_a_rule_that_keeps_its_rows_keeps_their_files(ada, bob, change_rule):
    name = hand_in(ada)
    change_rule(Import, erase=lambda user: Import.objects.filter(user=user).update(user=bob))

    rows.remove(ada.pk)

    assert (Import.objects.get().file.name, default_storage.exists(name)) == (name, True)


def test_rows_that_a_rule_leaves_or_that_still_point_to_the_user_are_named(ada, change_rule):
    change_rule(AuditEntry, also=lambda _: Q(), erase=lambda _: None)
    change_rule(SubjectRequest, also=lambda _: Q(notes="ada"), erase=lambda _: None)
    change_rule(User, erase=lambda _: None)
    SubjectRequest.objects.create(kind="access", notes="ada")
    AuditEntry.objects.create(actor=ada)

    assert refusal(rows.remove, ada.pk) == (
        "The erasure is not complete, so run it again. Still there: requests, audit_trail, account."
    )
