"""Through a real PgBouncer, with nothing set on our side but its address."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.conf import settings
from django.db import Error, OperationalError, connection, transaction

from accounts.models import User
from conversations.search import postgresql
from conversations.search.index import MESSAGES, run
from conversations.search.upkeep import index_of
from plumbing.postgresql import run_with_lock_timeout, try_advisory_lock
from privacy.erasure.scrub import scrub
from privacy.errors import PrivacyError
from privacy.snapshot import snapshot
from tests.conversations.conftest import conversation, owner  # noqa: F401
from tests.conversations.search.test_index import indexes_that_hold
from tests.conversations.search.writing import write
from tests.harness.client import Client, text_of
from tests.harness.daemons import PGBOUNCER, PgBouncer
from tests.harness.site import START_SECONDS
from tests.harness.waiting import PATIENCE, eventually
from tests.privacy.cases.officer import erase_in_a_case
from tests.streams.locks import elsewhere, idle_milliseconds_allowed

pytestmark = [
    pytest.mark.everything,
    pytest.mark.postgres,
    pytest.mark.skipif(not PGBOUNCER, reason="pgbouncer is not installed"),
]

MODES = {
    "session": {},
    "transaction": {"pool_mode": "transaction"},
    # A quiet pooler gives a client the same session each time. This one is as forgetful as a busy one.
    "forgetful": {"pool_mode": "transaction", "server_reset_query_always": 1},
}
POOL = 20  # PgBouncer's default
IDLE_MILLISECONDS = settings.LEASE_SECONDS * 800


def in_modes(*modes):
    return pytest.mark.parametrize("pooler", modes, indirect=True)


@pytest.fixture(params=MODES)
def pooler(request, transactional_db, postgres):
    """This process goes through it too."""

    def connect_to(port):
        connection.close()
        connection.close_pool()
        connection.settings_dict["PORT"] = port

    with PgBouncer(postgres, "steadychat", **MODES[request.param]) as pooler:
        pooler.direct_url = postgres.url.removesuffix("postgres") + connection.settings_dict["NAME"]
        pooler.url = pooler.direct_url.replace(f":{postgres.port}/", f":{pooler.port}/")
        connect_to(pooler.port)
        yield pooler
        connect_to(postgres.port)


def advisory_locks():
    return run("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'")[0][0]


def test_our_settings_hold_in_and_outside_transactions(pooler):
    assert run("SELECT current_setting('jit')") == [("off",)]
    with transaction.atomic():
        assert idle_milliseconds_allowed() == IDLE_MILLISECONDS
    with transaction.atomic(), connection.chunked_cursor() as cursor:
        cursor.execute("SELECT current_setting('jit')")
        assert cursor.fetchall() == [("off",)]
    with snapshot():
        assert idle_milliseconds_allowed() == IDLE_MILLISECONDS + 3_600_000
        assert run("SHOW transaction_isolation") == [("repeatable read",)]


@in_modes("transaction")
def test_the_settings_cost_no_round_trip_and_reach_no_other_client(pooler, ada, monkeypatch):
    sent, execute = [], psycopg.Cursor.execute
    connection.ensure_connection()
    monkeypatch.setattr(psycopg.Cursor, "execute", lambda *args: sent.append(args) or execute(*args))
    with transaction.atomic():
        assert User.objects.update(first_name="100%") == 1
    monkeypatch.undo()

    assert len(sent) == 1
    with psycopg.connect(pooler.url) as other:
        assert other.execute("SHOW idle_in_transaction_session_timeout").fetchone() == ("0",)


@in_modes("forgetful")
def test_a_frozen_transaction_loses_its_locks(pooler, ada, monkeypatch):
    monkeypatch.setitem(
        connection.settings_dict["SERVER_SETTINGS"], "idle_in_transaction_session_timeout", "300"
    )

    def freeze_until_another_has_written():
        User.objects.update(first_name="Frozen")
        elsewhere(User.objects.update, first_name="Awake").result(START_SECONDS)

    with pytest.raises(Error):
        transaction.atomic(freeze_until_another_has_written)()

    assert elsewhere(User.objects.get).result().first_name == "Awake"


def test_rows_are_read_in_batches_while_other_queries_commit(pooler, ada, bob, eve):
    names = User.objects.order_by("username").values_list("username", flat=True)
    for name in names.iterator(1):
        User.objects.filter(username=name).update(first_name=name)
    half_read = names.iterator(1)
    next(half_read)
    half_read.close()

    assert elsewhere(User.objects.filter(first_name="").count).result() == 0
    assert run("SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'") == [(0,)]


def test_an_advisory_lock_has_one_holder_and_is_not_left_behind(pooler):
    with try_advisory_lock(7) as first, try_advisory_lock(7) as second:
        assert (first, second) == (True, False)

    assert advisory_locks() == 0


@in_modes("forgetful")
def test_an_erasure_waits_for_a_backup_only_so_long(pooler, ada, conversation, monkeypatch):  # noqa: F811
    message = write(ada, conversation, "A quokka")
    monkeypatch.setattr(postgresql, "PATIENCE_SECONDS", 0.1)

    with psycopg.connect(pooler.direct_url) as backup:
        backup.execute(f"SELECT 1 FROM {MESSAGES.table}")
        erase_in_a_case(message)
        with pytest.raises(PrivacyError, match="search index still holds"):
            scrub()

    assert advisory_locks() == 0


@in_modes("transaction")
def test_the_search_path_that_pg_dump_leaves_behind_does_no_harm(pooler, ada, conversation):  # noqa: F811
    write(ada, conversation, "A potoroo").delete()
    with psycopg.connect(pooler.url) as first, psycopg.connect(pooler.url) as second:
        for dump in (first, second):
            dump.execute("SELECT pg_catalog.set_config('search_path', '', false)")

    assert index_of(MESSAGES).purge()
    assert indexes_that_hold("potoroo") == set()


@in_modes("transaction")
def test_three_processes_migrate_at_once_and_take_in_a_moved_installation(pooler, site, provider, ada):
    site.env["DATABASE_URL"] = pooler.url
    client = Client(ada, server := site.serve())
    reply = client.send("Walruses?")
    provider.next_call().answer("They swim.")
    assert text_of(client.ended(reply)) == "They swim."
    server.terminate()
    assert site.run("export_instance", "--output", "all.zip").returncode == 0

    with psycopg.connect(pooler.url, autocommit=True) as admin:
        admin.execute("CREATE DATABASE pooled")
    site.env["DATABASE_URL"] = f"{pooler.url.rpartition('/')[0]}/pooled"
    migrations = [site.start("migrate") for _ in range(3)]

    assert [each.popen.wait(START_SECONDS) for each in migrations] == [0, 0, 0]
    assert sum("No migrations to apply" in each.output for each in migrations) == 2
    eventually(lambda: advisory_locks() == 0)
    for command in (
        ("import_instance", "all.zip"),
        ("export_user", "ada@example.org", "--output", "ada.zip"),
        ("erase_user", "ada", "--yes"),
    ):
        result = site.run(*command)
        assert result.returncode == 0, result.stderr


@in_modes("transaction")
def test_a_statement_is_canceled_although_those_behind_it_have_filled_the_pool(pooler):
    def read():
        with psycopg.connect(pooler.url, autocommit=True) as reader:
            eventually(lambda: reader.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
            return reader.execute("SELECT count(*) FROM accounts_user").fetchone()

    with ThreadPoolExecutor(POOL) as threads, psycopg.connect(pooler.direct_url) as backup:
        backup.execute("SELECT FROM accounts_user")
        readers = [threads.submit(read) for _ in range(POOL)]
        with pytest.raises(OperationalError, match="canceling"):
            run_with_lock_timeout("VACUUM FULL accounts_user", 2)
        assert [reader.result(PATIENCE) for reader in readers] == [(0,)] * POOL
