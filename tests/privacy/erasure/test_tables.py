"""The scrub on PostgreSQL, judged by the files in its data folder."""

import contextlib
import random
import subprocess
from datetime import timedelta

import psycopg
import pytest
from django.db import connection
from django.utils import timezone

from accounts.models import User
from chatproject.doctor.stores import check_deletions
from conversations.actions import destroy_conversation
from conversations.models import Message
from conversations.search.index import run
from plumbing.housekeeping import housekeeping
from plumbing.postgresql import is_rewriting
from privacy.audit import COMMAND
from privacy.erasure import scrub, tables
from privacy.erasure.account import erase_user
from privacy.models import Scrub
from tests.harness.waiting import PATIENCE, eventually
from tests.privacy.erasure.refusals import refusal
from tests.privacy.erasure.trying import try_again, waiting_since
from tests.privacy.everything import conversation_of, exchange, say
from tests.streams.locks import blocked, elsewhere

pytestmark = pytest.mark.postgres

GATE = 77


@pytest.fixture
def files_that_hold(postgres):
    def search(word):
        run("CHECKPOINT")
        [(database,)] = run("SELECT oid FROM pg_database WHERE datname = current_database()")
        command = ["grep", "-rliF", word, postgres.folder / "base" / str(database)]
        return subprocess.run(command, capture_output=True, text=True).stdout.split()

    return search


@pytest.fixture
def other(postgres):
    with psycopg.connect(postgres.url, dbname=connection.settings_dict["NAME"]) as other:
        yield other


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(tables, "BRIEF_BYTES", 0)
    scrub.request_scrub()


@pytest.fixture
def slow_rewrite(large, ada, other):
    """Starts a scrub, which stays in the middle of the messages' table until the block ends."""
    say(ada, conversation_of(ada), "Hello")
    run(
        "CREATE FUNCTION gate(number int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$BEGIN "
        f"WHILE current_query() ^@ 'VACUUM' AND NOT pg_try_advisory_xact_lock_shared({GATE}) "
        "LOOP PERFORM pg_sleep(0.02); END LOOP; RETURN number; END$$"
    )
    run("CREATE INDEX ON conversations_message (gate(position))")
    scrub.keep_out_of_statistics()
    other.autocommit = True

    @contextlib.contextmanager
    def under_way():
        other.execute(f"SELECT pg_advisory_lock({GATE})")
        outcome = elsewhere(try_again)
        at_gate = "SELECT FROM pg_stat_progress_cluster WHERE relid = 'conversations_message'::regclass"
        try:
            eventually(lambda: other.execute(at_gate).fetchall())
            yield outcome
        finally:
            other.execute(f"SELECT pg_advisory_unlock({GATE})")
            outcome.result(PATIENCE)

    yield under_way
    run("DROP FUNCTION gate CASCADE")


def test_an_ordinary_deletion_leaves_rows_long_values_and_indexes(ada, bob, files_that_hold):
    say(bob, conversation_of(bob), "A numbat")
    conversation = conversation_of(ada, title="Bilby")
    say(ada, conversation, "A dunnart")
    say(ada, conversation, f"A potoroo {random.randbytes(20_000).hex()}")
    say(bob, conversation_of(bob), f"Later {random.randbytes(20_000).hex()}")
    destroy_conversation(conversation)
    words = ("bilby", "dunnart", "potoroo")
    assert all(map(files_that_hold, words))

    scrub.request_scrub()

    assert try_again() == "finished"
    assert [files_that_hold(word) for word in words] == [[], [], []]
    assert files_that_hold("numbat")


def test_an_erasure_returns_once_the_name_is_in_no_file(make_user, bob, files_that_hold):
    leaver = make_user("antechinus")
    exchange(leaver, conversation_of(leaver), "I am Antechinus.", "Hello, Antechinus.")
    assert len(files_that_hold("antechinus")) > 3

    erase_user(leaver.pk, COMMAND)

    assert files_that_hold("antechinus") == []


def test_it_is_not_finished_while_an_older_transaction_can_see_the_rows(
    ada, other, files_that_hold, monkeypatch
):
    monkeypatch.setattr(scrub, "PATIENCE_SECONDS", 0)
    User.objects.update(first_name="Kowari")
    other.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    other.execute("SELECT 1")  # it locks no table
    User.objects.update(first_name="")

    assert "an older transaction" in refusal(scrub.scrub)
    other.rollback()
    assert (try_again(), files_that_hold("kowari")) == ("finished", [])


def test_it_does_not_queue_for_a_table_that_is_in_use(ada, other, monkeypatch):
    monkeypatch.setattr(scrub, "PATIENCE_SECONDS", 0)
    other.execute("LOCK TABLE accounts_user IN ACCESS SHARE MODE")

    assert "accounts_user still holds them" in refusal(scrub.scrub)


def test_a_large_database_waits_for_replies_but_not_past_the_day(large, ada):
    exchange(ada, conversation_of(ada), "Why?", "Because", live=True)
    waiting_since(scrub.INSIST_AFTER)
    assert try_again() == "in_use"

    waiting_since(scrub.ANY_MOMENT_AFTER)

    assert try_again() == "finished"


def test_it_lets_go_for_someone_who_sends(slow_rewrite, ada):
    with slow_rewrite() as outcome:
        say(ada, conversation_of(ada), "Anyone there?")

        assert outcome.result(PATIENCE) == "in_use"
    assert try_again() == "finished"


def test_housekeeping_waits_for_it(slow_rewrite, other):
    long_wait = "SELECT FROM pg_locks WHERE waitstart < clock_timestamp() - interval '1 second'"

    with slow_rewrite() as outcome:
        count = blocked(housekeeping()(Message.objects.count))
        eventually(lambda: other.execute(long_wait).fetchall())

    assert (outcome.result(), count.result(PATIENCE)) == ("finished", 1)


def test_when_it_insists_nobody_fails_for_want_of_a_connection(slow_rewrite, monkeypatch):
    waiting_since(scrub.INSIST_AFTER)
    pool = connection.pool

    with slow_rewrite() as outcome:
        monkeypatch.setattr(pool, "timeout", 1)
        timeouts = pool.get_stats().get("requests_errors", 0)
        counts = [elsewhere(Message.objects.count) for _ in range(pool.max_size)]
        eventually(lambda: pool.get_stats().get("requests_errors", 0) > timeouts + 4)
        assert is_rewriting()
        monkeypatch.undo()

    assert (outcome.result(), {count.result(PATIENCE) for count in counts}) == ("finished", {1})


def test_a_role_that_does_not_own_the_tables_is_told_so(ada):
    run("CREATE ROLE guest IN ROLE pg_read_all_data, pg_write_all_data")
    run("SET ROLE guest")
    try:
        assert "only the owner" in refusal(scrub.scrub)
        assert "another role" in str(*check_deletions())
    finally:
        run("RESET ROLE; DROP ROLE guest")


def test_a_full_disk_is_not_filled_again_at_once(large, monkeypatch):
    def fill(*_):
        run("DO $$BEGIN RAISE disk_full; END$$")

    monkeypatch.setattr(tables, "run_unless", fill)

    assert try_again() == "space"
    assert Scrub.objects.get().retry_at > timezone.now() + timedelta(minutes=30)
