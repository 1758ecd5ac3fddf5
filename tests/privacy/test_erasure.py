import contextlib
import dataclasses
import io
import random
import sqlite3
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings
from django.core.cache import cache
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone
from rest_framework.exceptions import NotAuthenticated
from websockets.exceptions import ConnectionClosed

from accounts.models import User
from assistant.actions import regenerate
from conversations.actions import remove_member, share, update_conversation
from conversations.models import Conversation, Member, Message
from privacy import holds
from privacy.audit import COMMAND
from privacy.erasure import account, conversations, ledger, scrub
from privacy.erasure.account import erase_user, preview
from privacy.errors import PrivacyError
from privacy.models import AuditEntry, Erasure, SubjectRequest
from privacy.registry import registry
from tests.harness.client import Client, read_events, text_of
from tests.privacy.everything import conversation_of, exchange, fill_every_model, places_that_hold

pytestmark = pytest.mark.django_db(transaction=True)


def branch(user, conversation):
    """The texts that lead to the member's current message."""
    client = Client(user)
    messages = {message["id"]: message for message in client.messages(conversation)}
    texts, step = [], client.get(f"/api/conversations/{conversation}/")["current"]
    while step:
        texts.insert(0, text_of(messages[step]))
        step = messages[step]["parent"]
    return texts


def test_what_others_wrote_stays_readable_and_the_conversation_gets_an_owner_and_a_title(
    ada, bob, eve, monkeypatch
):
    monkeypatch.setattr(conversations, "MESSAGES_AT_ONCE", 3)
    shared = conversation_of(ada)
    share(ada, shared, "eve", "viewer")
    share(ada, shared, "bob", "editor")
    for number, author in enumerate([ada, bob, ada, ada, bob, ada]):
        exchange(author, shared, f"{author} asks {number}", f"Answer {number}")

    erase_user(ada.pk, COMMAND)

    assert branch(bob, shared) == branch(eve, shared) == ["bob asks 1", "Answer 1", "bob asks 4", "Answer 4"]
    seen = Client(bob).get(f"/api/conversations/{shared}/")
    assert (seen["role"], seen["title"]) == ("owner", "bob asks 1")


def test_anothers_title_and_their_reply_to_the_erased_question_stay(ada, bob):
    shared = conversation_of(bob, ada)
    sent = exchange(ada, shared, "Hers", "For her")
    update_conversation(bob, shared, title="His title")
    his = regenerate(bob, sent.reply.pk)

    erase_user(ada.pk, COMMAND)

    assert list(Message.objects.values_list("pk", "parent")) == [(his.pk, None)]
    assert Conversation.objects.get().title == "His title"


def test_the_words_of_a_former_member_stay_until_they_are_erased_too(ada, bob):
    shared = conversation_of(ada, bob)
    exchange(bob, shared, "His", "For him")
    remove_member(ada, shared, bob.pk)

    erase_user(ada.pk, COMMAND)
    assert (Message.objects.count(), Member.objects.count()) == (2, 0)

    erase_user(bob.pk, COMMAND)
    assert not Conversation.objects.exists()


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

    with pytest.raises(NotAuthenticated):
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
    Erasure.objects.update(started_at=timezone.now() - timedelta(hours=1))

    account.resume_abandoned()

    assert places_that_hold("quokka") == set()
    assert Erasure.objects.get(finished_at__isnull=False).counts == before
    assert AuditEntry.objects.filter(action="erase").count() == 1


def test_it_says_so_if_a_rule_leaves_something(ada, monkeypatch):
    rule = dataclasses.replace(registry[SubjectRequest], also=lambda _: Q(notes="ada"), erase=lambda _: None)
    monkeypatch.setitem(registry, SubjectRequest, rule)
    SubjectRequest.objects.create(kind="access", notes="ada")

    with pytest.raises(PrivacyError, match="Still there: requests"):
        erase_user(ada.pk, COMMAND)

    assert Erasure.objects.get().finished_at is None


def test_it_answers_the_open_request_and_clears_the_cache(ada):
    SubjectRequest.objects.create(user=ada, kind="erasure", notes="From ada")
    cache.set("a-counter", 1)

    erase_user(ada.pk, COMMAND)

    request = SubjectRequest.objects.get()
    assert (request.user, request.notes, request.answered_on) == (None, "", timezone.localdate())
    assert cache.get("a-counter") is None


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

    call_command("repeat_erasures")
    assert (places_that_hold("quokka"), bool(Erasure.objects.get().finished_at)) == (set(), True)


def test_a_dry_run_shows_the_counts_and_changes_nothing(ada):
    exchange(ada, conversation_of(ada), "Why?", "Because.")
    before = preview(ada.pk)

    call_command("erase_user", "ada", "--dry-run", stdout=(output := io.StringIO()))

    assert "2  messages" in output.getvalue()
    assert (preview(ada.pk), Erasure.objects.count(), User.objects.get().is_active) == (before, 0, True)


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


def test_a_ledger_that_cannot_be_written_stops_the_erasure_before_it_begins(ada, settings):
    settings.ERASURE_LEDGER = Path("/dev/null/ledger.txt")

    with pytest.raises(PrivacyError, match="cannot be written"):
        erase_user(ada.pk, COMMAND)

    assert (User.objects.get().is_active, Erasure.objects.count()) == (True, 0)


def test_the_ledger_repeats_erasures_after_a_restore_and_names_those_on_hold(ada, bob, eve, make_user):
    for user in (ada, bob):
        erase_user(user.pk, COMMAND)
    Erasure.objects.all().delete()
    for restored in (ada, bob):
        make_user(restored.username, pk=restored.pk)
    holds.set_legal_hold(bob.pk, COMMAND, on=True)

    with pytest.raises(CommandError, match=f"Erased 1, but .* {bob.pk}"):
        call_command("repeat_erasures")

    assert set(User.objects.all()) == {bob, eve}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_ledger_reads_the_same_however_it_was_saved(ada, tmp_path, encoding):
    (path := tmp_path / "ledger.txt").write_text(f"# Ours\r\n\r\n {str(ada.pk).upper()} \r\n", encoding)

    assert ledger.read(path) == {ada.pk}


def test_a_damaged_ledger_names_its_line_and_erases_nobody(ada, tmp_path):
    (path := tmp_path / "ledger.txt").write_text(f"{ada.pk}\nbob\n")

    with pytest.raises(CommandError, match="Line 2"):
        call_command("repeat_erasures", "--ledger", path)

    assert User.objects.get().is_active


def test_a_missing_ledger_is_not_taken_for_an_empty_one(db):
    with pytest.raises(CommandError, match="cannot be read"):
        call_command("repeat_erasures")


def test_a_ledger_behind_a_link_is_written_where_the_link_leads(ada, settings, tmp_path):
    settings.ERASURE_LEDGER = tmp_path / "link"
    settings.ERASURE_LEDGER.symlink_to(safe := tmp_path / "safe")

    erase_user(ada.pk, COMMAND)

    assert ledger.read(safe) == {ada.pk}


def test_one_users_failure_holds_up_nobody_elses_erasure(ada, bob, eve):
    holds.set_legal_hold(bob.pk, COMMAND, on=True)

    with pytest.raises(PrivacyError, match=r"Erased 2 of 3.*legal hold"):
        account.erase_users([ada.pk, bob.pk, eve.pk], COMMAND)

    assert (list(User.objects.all()), ledger.read(settings.ERASURE_LEDGER)) == ([bob], {ada.pk, eve.pk})
