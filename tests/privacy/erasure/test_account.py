import uuid
from collections import Counter
from datetime import timedelta

import pytest
from django.db.models.signals import post_save
from django.test import Client as Browser
from django.utils import timezone

from accounts.models import BrowserSession, Installation, Token, User
from privacy import holds
from privacy.audit import COMMAND, Actor
from privacy.erasure import account, rows
from privacy.erasure.account import check_erasable, erase_user, erase_users
from privacy.errors import PrivacyError
from privacy.models import AuditEntry, Channel, Erasure, ErasureJob, SubjectRequest
from streams.bus.notices import AccessChanged
from streams.models import StreamSession
from tests.harness.client import Client
from tests.privacy.erasure.refusals import refusal
from tests.privacy.journal.recorded import erased_in_journal
from tests.privacy.locks import HELD, HELD_AGAINST_KEYS, locks_when
from tests.privacy.working import finish_deleting

HELD_BACK = "This account is under a legal hold, and cannot be erased until that is lifted."
LAST_ADMIN = "This is the last administrator, so another has to be appointed first."


@pytest.fixture
def interrupted(monkeypatch):
    """Begins an erasure, which fails before it has removed anything."""

    def remove(_):
        raise PermissionError(13, "Permission denied")

    def interrupted(user, actor=COMMAND):
        with monkeypatch.context() as patch:
            patch.setattr(rows, "remove", remove)
            problem = refusal(erase_user, user.pk, actor)
        assert problem == "The erasure is not complete: a file is in the way (Permission denied)."

    return interrupted


def test_a_hold_stops_every_erasure_and_a_restriction_all_but_the_owners_own():
    assert refusal(check_erasable, User(legal_hold=True, being_erased=True), Channel.SETTINGS) == HELD_BACK
    assert refusal(check_erasable, User(restricted=True), Channel.ADMIN) == (
        "This account is restricted, so until that is lifted only its owner can erase it."
    )


def test_the_last_active_administrator_goes_only_if_that_is_asked_for(root, ada, make_user):
    make_user("retired", is_superuser=True, is_active=False)

    check_erasable(ada, Channel.ADMIN)
    assert refusal(check_erasable, root, Channel.ADMIN) == LAST_ADMIN
    assert refusal(erase_user, root.pk, COMMAND) == refusal(erase_users, [root.pk], COMMAND) == LAST_ADMIN
    assert erase_user(root.pk, COMMAND, last_admin=True).pk == root.pk


def test_of_two_administrators_erased_together_one_stays(root, make_user):
    deputy = make_user("deputy", is_superuser=True)

    assert refusal(erase_users, [deputy.pk, root.pk], COMMAND) == f"Erased 1 of 2. {LAST_ADMIN}"
    assert User.objects.get() == root


def test_access_and_live_replies_end_and_the_journal_is_written_before_anything_is_removed(
    ada, bob, interrupted, notices
):
    for user in (ada, bob):
        Client(user).send()
        Browser().force_login(user)
    notices.clear()

    interrupted(ada)

    ada.refresh_from_db()
    assert (ada.is_active, ada.being_erased, ada.password[0]) == (False, True, "!")
    open_to = (User.objects.get(is_active=True), Token.objects.get().user, BrowserSession.objects.get().user)
    assert open_to == (bob, bob, bob)
    assert StreamSession.objects.unfinished().get().user == bob
    assert (AccessChanged() in notices, erased_in_journal()) == (True, {str(ada.pk)})


def test_a_worker_finishes_what_was_abandoned_and_it_stays_one_erasure(ada, bob, root, interrupted):
    Token.issue(ada, "A token")
    User.objects.filter(pk=ada.pk).update(restricted=True)
    interrupted(bob)
    interrupted(ada, Actor(Channel.SETTINGS, ada))
    ErasureJob.objects.filter(pk=bob.pk).update(lease_expires_at=timezone.now() + account.RETRY_AFTER)

    finish_deleting()

    assert set(User.objects.all()) == {bob, root}
    receipt = Erasure.objects.get(finished_at__isnull=False)
    assert (receipt.pk, receipt.counts["tokens"]) == (ada.pk, 1)
    assert list(AuditEntry.objects.order_by("at").values_list("action", "channel", "subject", "detail")) == [
        ("erase", "command", None, {"receipt": str(bob.pk)}),
        ("erase", "settings", None, {"receipt": str(ada.pk)}),
    ]


def test_a_worker_leaves_finished_erasures_alone():
    long_ago = timezone.now() - timedelta(days=1)
    Erasure.objects.create(user_id=uuid.uuid4(), started_at=long_ago, finished_at=long_ago)

    finish_deleting()

    assert Erasure.objects.get().finished_at == long_ago


def test_someone_who_is_back_from_a_backup_gets_a_fresh_receipt(ada, interrupted):
    Erasure.objects.create(user_id=ada.pk, finished_at=timezone.now(), counts={"messages": 9})

    interrupted(ada)

    assert Erasure.objects.values_list("finished_at", "counts").get() == (None, {"account": 1})


def test_an_id_without_an_account_still_gets_a_receipt_and_is_in_the_journal(ada):
    erase_user(ada.pk, COMMAND)

    receipt = erase_user(gone := uuid.uuid4(), COMMAND)

    assert (receipt.pk, bool(receipt.finished_at)) == (gone, True)
    assert erased_in_journal() == {str(ada.pk), str(gone)}


@pytest.mark.parametrize(
    ("channel", "asked", "entered"),
    [("admin", 0, 0), ("admin", 1, 1), ("settings", 0, 1), ("settings", 1, 1)],
)
def test_it_answers_the_open_request_and_a_users_own_erasure_is_one(
    ada, bob, interrupted, channel, asked, entered
):
    today, earlier = timezone.localdate(), timezone.localdate() - timedelta(days=9)
    others = {(bob.pk, "erasure", None), (ada.pk, "access", None), (ada.pk, "erasure", earlier)}
    for user, kind, answered in [*others, *[(ada.pk, "erasure", None)] * asked]:
        SubjectRequest.objects.create(user_id=user, kind=kind, answered_on=answered)

    interrupted(ada, Actor(channel))

    register = SubjectRequest.objects.values_list("kind", "answered_on")
    assert Counter(register) == Counter([*(other[1:] for other in others), *[("erasure", today)] * entered])


def test_a_journal_that_cannot_be_written_stops_the_erasure_before_it_begins(ada, settings, tmp_path):
    (tmp_path / "file").touch()
    settings.JOURNAL = str(tmp_path / "file" / "journal")

    assert f"{settings.JOURNAL} cannot be written: " in refusal(erase_user, ada.pk, COMMAND)
    assert (User.objects.get().is_active, Erasure.objects.count()) == (True, 0)


def test_one_users_failure_holds_up_nobody_elses_erasure(ada, bob, eve):
    holds.set_legal_hold(bob.pk, COMMAND, on=True)

    assert refusal(erase_users, [ada.pk, bob.pk, eve.pk], COMMAND) == f"Erased 2 of 3. {HELD_BACK}"
    assert (list(User.objects.all()), erased_in_journal()) == ([bob], {str(ada.pk), str(eve.pk)})


def test_it_is_not_finished_until_the_deleted_bytes_are_gone(ada, monkeypatch):
    def busy():
        raise PrivacyError("Something is reading.")

    monkeypatch.setattr(account, "scrub", busy)

    assert refusal(erase_user, ada.pk, COMMAND) == ("Something is reading. A worker tries again later.")
    assert Erasure.objects.get().finished_at is None


@pytest.mark.postgres
def test_it_begins_while_holding_the_user_and_all_other_erasures_off(ada, interrupted):
    with locks_when(post_save, Erasure, Installation(pk=1), ada) as locks:
        interrupted(ada)

    assert locks == [HELD_AGAINST_KEYS, HELD]
