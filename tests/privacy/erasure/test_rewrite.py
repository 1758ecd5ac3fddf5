"""The scrub of a SQLite file that is too large to be rewritten in a moment."""

import contextlib
import shutil
import sqlite3
import threading
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.test import Client as Browser
from django.utils import timezone

from accounts.models import User
from chatproject import health
from conversations.actions import destroy_conversation
from conversations.models import Message
from plumbing.database import DISK_RESERVE_BYTES
from plumbing.jobs.periodic import PeriodicJob
from plumbing.sqlite import rewrite, space
from privacy.erasure import scrub
from privacy.models import Scrub
from streams.actions import fence
from streams.models import StreamSession
from tests.harness.waiting import PATIENCE, eventually
from tests.privacy.erasure.refusals import refusal
from tests.privacy.erasure.trying import try_again, waiting_since
from tests.privacy.everything import conversation_of, exchange, places_that_hold, say
from tests.streams.locks import elsewhere

pytestmark = pytest.mark.sqlite


@pytest.fixture(autouse=True)
def large(commits, ada, monkeypatch):
    """With a deleted word that only a rewrite takes out."""
    monkeypatch.setattr(rewrite, "BRIEF_BYTES", 0)
    space.pragma("secure_delete = OFF")
    User.objects.update(first_name="quokka" * 20)
    User.objects.create(username="next")
    User.objects.filter(pk=ada.pk).update(first_name="", last_name="x" * 140, email="y" * 200)
    space.pragma("secure_delete = ON")
    space.empty_wal()
    assert places_that_hold("quokka")
    scrub.request_scrub()


def test_it_waits_until_no_reply_has_run_for_a_while(ada):
    exchange(ada, conversation_of(ada), "Why?", "Because", live=True)
    assert (try_again(), bool(Scrub.objects.get().index_purged_at)) == ("in_use", True)
    fence(StreamSession.objects.all())
    assert try_again() == "in_use"

    StreamSession.objects.update(ended_at=timezone.now() - scrub.QUIET_FOR)

    assert (try_again(), places_that_hold("quokka"), Message.objects.count()) == ("finished", set(), 2)
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert cursor.execute("PRAGMA journal_mode").fetchall() == [("wal",)]


def test_a_later_try_takes_any_gap_between_replies_and_a_command_takes_now(ada):
    exchange(ada, conversation_of(ada), "Why?", "Because", live=True)
    waiting_since(scrub.ANY_GAP_AFTER)
    assert try_again() == "in_use"
    scrub.scrub()
    assert places_that_hold("quokka") == set()

    fence(StreamSession.objects.all())
    Scrub.objects.update(finished_at=None)
    assert try_again() == "finished"


@pytest.mark.parametrize("waited", [timedelta(), scrub.ANY_GAP_AFTER])
def test_it_gives_way_to_a_write_after_the_draft_even_from_another_program(monkeypatch, waited):
    waiting_since(waited)
    write_draft = rewrite._write_draft

    def and_then_a_write(draft):
        write_draft(draft)
        with contextlib.closing(sqlite3.connect(space.database_file())) as other, other:
            other.execute("UPDATE accounts_user SET first_name = 'Late'")

    monkeypatch.setattr(rewrite, "_write_draft", and_then_a_write)

    assert (try_again(), User.objects.filter(first_name="Late").count()) == ("in_use", 2)
    assert not Path(f"{space.database_file()}.draft").exists()


def test_it_lets_go_for_someone_who_comes_while_it_holds_the_lock(ada, monkeypatch):
    draft, arrivals = Path(f"{space.database_file()}.draft"), []

    def someone_comes(_):
        if not arrivals:
            arrivals.append(elsewhere(conversation_of, ada))
            eventually(lambda: not draft.exists())

    monkeypatch.setattr(rewrite, "PAGES_AT_ONCE", 10)
    monkeypatch.setattr(rewrite.os, "fsync", someone_comes)

    assert try_again() == "in_use"
    assert arrivals[0].result(PATIENCE) == ada.memberships.get().conversation_id
    assert try_again() == "finished"


def test_neither_a_job_nor_a_monitor_ends_it(monkeypatch):
    write_draft, wait, is_waiting, jobs = (
        rewrite._write_draft,
        rewrite._wait_for_rewrite,
        threading.Event(),
        [],
    )
    job = PeriodicJob(lambda: User.objects.update(first_name="Tidied"), seconds=1)

    def and_then_housekeeping(draft):
        write_draft(draft)
        jobs.append(elsewhere(job.run_if_due))
        assert is_waiting.wait(PATIENCE)
        assert elsewhere(Browser().get, "/readyz").result(PATIENCE).status_code == 200

    monkeypatch.setattr(health, "TRUST_SECONDS", 0)
    monkeypatch.setattr(rewrite, "_write_draft", and_then_housekeeping)
    monkeypatch.setattr(rewrite, "_wait_for_rewrite", lambda: is_waiting.set() or wait())

    assert (try_again(), places_that_hold("quokka")) == ("finished", set())
    jobs[0].result(PATIENCE)
    assert User.objects.filter(first_name="Tidied").count() == 2


def test_a_rewrite_that_made_way_rests_for_far_longer_than_it_worked(monkeypatch):
    waiting_since(scrub.ANY_GAP_AFTER)
    monkeypatch.setattr(rewrite, "rewrite_unless_needed", lambda: False)
    monkeypatch.setattr(scrub, "REST_FACTOR", 10**7)

    assert try_again() == "in_use"
    assert scrub.unfinished().first().retry_at > timezone.now() + timedelta(hours=1)


def test_a_server_that_is_never_quiet_is_rewritten_before_the_day_is_out(ada):
    exchange(ada, conversation_of(ada), "Why?", "Because", live=True)
    waiting_since(scrub.INSIST_AFTER)
    assert try_again() == "in_use"

    waiting_since(scrub.ANY_MOMENT_AFTER)

    assert (try_again(), places_that_hold("quokka")) == ("finished", set())
    assert StreamSession.objects.unfinished().count() == 1


def test_a_send_outwaits_a_rewrite_that_insists_however_long_that_takes(ada, monkeypatch):
    wait, is_waiting, arrivals = rewrite._wait_for_rewrite, threading.Event(), []

    def impatiently():
        space.pragma("busy_timeout = 10")
        return conversation_of(ada)

    def slowly(execute, sql, *rest):
        if sql == "VACUUM":
            connection.connection.execute("BEGIN IMMEDIATE")
            arrivals.append(elsewhere(impatiently))
            assert is_waiting.wait(PATIENCE)
            connection.connection.execute("ROLLBACK")
        return execute(sql, *rest)

    monkeypatch.setattr(rewrite, "_wait_for_rewrite", lambda: is_waiting.set() or wait())
    waiting_since(scrub.INSIST_AFTER)

    with connection.execute_wrapper(slowly):
        assert try_again() == "finished"
    assert arrivals[0].result(PATIENCE) == ada.memberships.get().conversation_id


def test_without_room_for_it_nothing_is_written_and_it_says_how_much_is_lacking(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=DISK_RESERVE_BYTES + space.bytes_in_use())
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: usage)

        assert "MiB more free space" in refusal(scrub.scrub)
        assert (try_again(), bool(places_that_hold("quokka"))) == ("space", True)

    assert try_again() == "finished"


@pytest.mark.parametrize("now", [False, True])
def test_a_file_of_an_earlier_release_can_shrink_after_its_first_rewrite(ada, now):
    space.pragma("auto_vacuum = NONE")
    connection.cursor().execute("VACUUM")
    assert not space.can_shrink()
    scrub.scrub() if now else try_again()
    say(ada, conversation := conversation_of(ada), "." * 3_000_000)
    space.empty_wal()
    before = space.database_file().stat().st_size

    destroy_conversation(conversation)
    space.release_space()

    assert before - space.database_file().stat().st_size > 2_900_000


def test_shrinking_does_not_fill_the_log_behind_a_long_reader(ada, monkeypatch):
    monkeypatch.setattr(space, "MOST_PAGES_HELD", 0)
    say(ada, conversation := conversation_of(ada), "." * 3_000_000)
    with contextlib.closing(sqlite3.connect(space.database_file())) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM accounts_user").fetchall()
        destroy_conversation(conversation)
        free = space.pragma("freelist_count")

        space.release_space()
        assert space.pragma("freelist_count") == free > 0

    space.release_space()
    assert space.pragma("freelist_count") == 0


def test_ordinary_deletions_get_a_scrub_of_their_own_within_a_day():
    earlier = timezone.now() - scrub.ROUTINE_EVERY
    User.objects.update(date_joined=earlier)
    scrub.request_routine_scrub()
    assert Scrub.objects.count() == 1
    Scrub.objects.update(requested_at=earlier, finished_at=earlier)

    scrub.request_routine_scrub()
    scrub.scrub_if_due()

    assert (Scrub.objects.count(), places_that_hold("quokka")) == (2, set())
    assert timedelta(hours=23) >= scrub.ROUTINE_EVERY + scrub.ANY_MOMENT_AFTER
