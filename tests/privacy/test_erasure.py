import contextlib
import io
import random
import sqlite3

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from websockets.exceptions import ConnectionClosed

from accounts.models import User
from conversations.models import Message
from plumbing.errors import SignedOut
from privacy.audit import COMMAND
from privacy.erasure import scrub
from privacy.erasure.account import erase_user
from privacy.erasure.rows import preview
from privacy.models import AuditEntry, Erasure, Scrub, SubjectRequest
from tests.harness.client import Client, read_events, text_of
from tests.privacy.everything import conversation_of, exchange, fill_every_model, places_that_hold
from tests.privacy.working import finish_deleting

pytestmark = pytest.mark.django_db(transaction=True)


def test_erasure_in_mid_reply_ends_access_and_the_reply_and_nothing_comes_back(
    site, server, provider, ada, bob
):
    hers, his = Client(ada, server), Client(bob, server)
    reply, call = hers.send("Quokka?"), provider.next_call()
    other, other_call = his.send(), provider.next_call()
    call.say("Quokka")
    hers.until_text(reply, "Quokka")
    with hers.socket() as socket, hers.open_events(reply) as events:
        assert site.run("erase_user", "ADA@example.org", "--yes").returncode == 0

        call.answer(" quokka")
        with pytest.raises(ConnectionClosed, match="4401"):
            socket.until(type="never")
        assert "quokka" not in str(read_events(events))  # it has ended, without the later words
    other_call.answer("Unharmed")

    assert hers.request("GET", "/api/conversations/").status_code == 401
    assert text_of(his.ended(other)) == "Unharmed"
    assert (places_that_hold("quokka"), "quokka" in server.output.lower()) == (set(), False)


def test_a_request_that_began_before_the_erasure_stores_nothing(ada, bob):
    shared = conversation_of(bob, ada)
    erase_user(ada.pk, COMMAND)

    with pytest.raises(SignedOut):
        exchange(ada, shared, "Too late", "Too late")
    ada.save()

    assert (list(User.objects.all()), Message.objects.count()) == ([bob], 0)


class Crash(Exception):
    pass


@pytest.mark.parametrize("commits", [1, 2, 4, 7, 12])
def test_it_can_be_run_again_after_a_crash_at_any_commit(ada, monkeypatch, commits):
    fill_every_model(ada, "quokka")
    before, left, commit = preview(ada.pk), iter(range(commits)), connection.commit

    def commit_until_the_crash():
        if next(left, None) is None:
            connection.rollback()
            raise Crash
        commit()

    with monkeypatch.context() as patch:
        patch.setattr(connection, "commit", commit_until_the_crash)
        with pytest.raises(Crash):
            erase_user(ada.pk, COMMAND)
    ada.save()  # a stale copy, which is still active
    assert not User.objects.get(pk=ada.pk).is_active

    finish_deleting()

    assert places_that_hold("quokka") == set()
    assert Erasure.objects.get(finished_at__isnull=False).counts == before
    assert AuditEntry.objects.filter(action="erase").count() == 1


@pytest.mark.sqlite
def test_no_copy_is_left_in_pages_that_sqlite_rebalanced(ada, bob):
    chance = random.Random(1)
    conversation = conversation_of(bob, ada)
    with transaction.atomic():
        for position in range(1, 1500):
            author, word = chance.choice([(ada, "quokka "), (bob, "wombat ")])
            text = word * chance.randrange(1, 60)
            Message.objects.create(
                conversation_id=conversation, author=author, position=position, text_key=text
            )
            Message.objects.filter(position=position - chance.randrange(20)).update(
                client_id=str(position).zfill(150)
            )

    erase_user(ada.pk, COMMAND)

    assert places_that_hold("quokka") == set()
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA secure_delete").fetchone() == (1,)


@pytest.mark.sqlite
def test_a_reader_that_keeps_the_old_pages_alive_is_reported_and_the_erasure_finished_later(ada, monkeypatch):
    monkeypatch.setattr(scrub, "PATIENCE_SECONDS", 0.3)
    exchange(ada, conversation_of(ada), "Quokka", "Quokka")
    with contextlib.closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM accounts_user").fetchall()

        with pytest.raises(CommandError, match="still hold them"):
            call_command("erase_user", "ada", "--yes")

    Scrub.objects.update(retry_at=None)
    finish_deleting()
    assert (places_that_hold("quokka"), bool(Erasure.objects.get().finished_at)) == (set(), True)


def test_a_dry_run_shows_the_counts_and_changes_nothing(ada):
    exchange(ada, conversation_of(ada), "Why?", "Because.")
    before = preview(ada.pk)

    call_command("erase_user", "ada", "--dry-run", stdout=(output := io.StringIO()))

    assert "2  messages" in output.getvalue()
    assert (preview(ada.pk), Erasure.objects.count(), User.objects.get().is_active) == (before, 0, True)


def test_the_command_warns_of_an_open_request_before_it_asks(ada):
    SubjectRequest.objects.create(user=ada, kind="access", received_on="2025-01-31")

    with pytest.raises(CommandError, match="--yes"):
        call_command("erase_user", "ada", stderr=(warnings := io.StringIO()))

    assert "open request, due on 2025-02-28: Access or portability" in warnings.getvalue()


@pytest.mark.parametrize(("typed", "erased"), [("ADA", True), ("yes", False)])
def test_without_yes_the_name_must_be_typed(ada, monkeypatch, typed, erased):
    with pytest.raises(CommandError, match="--yes"):
        call_command("erase_user", "ada")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: typed)

    with contextlib.suppress(CommandError):
        call_command("erase_user", "ada")

    assert User.objects.exists() != erased


def test_the_last_admin_is_not_erased_by_accident(root, make_user):
    make_user("retired", is_superuser=True, is_active=False)

    with pytest.raises(CommandError, match="last administrator"):
        call_command("erase_user", "root", "--yes")
    call_command("erase_user", "root", "--yes", "--last-admin")

    assert not User.objects.filter(pk=root.pk).exists()
