import psycopg
import pytest
from django.core.management import call_command
from django.db import connection, transaction

from conversations.models import Conversation, Message
from conversations.search import postgresql, search_key, sqlite
from conversations.search.index import MESSAGES, SOURCES, run
from conversations.search.upkeep import index_of, purge_indexes
from privacy.audit import COMMAND
from privacy.erasure.account import erase_user
from privacy.erasure.scrub import scrub
from privacy.errors import PrivacyError
from privacy.retention import apply_retention
from tests.conversations.attachments.uploading import attachment_row
from tests.conversations.search.writing import found, write
from tests.privacy.cases.officer import erase_in_a_case
from tests.privacy.everything import places_that_hold
from tests.privacy.working import finish_deleting

pytestmark = pytest.mark.django_db(transaction=True)


def indexes_that_hold(word):
    """FTS5 leaves out what a term shares with the one before it, so this looks for the word's end."""
    if connection.vendor == "sqlite":
        return {
            place.removesuffix("_search_data") for place in places_that_hold(word[2:]) if "_data" in place
        }
    run("CHECKPOINT")
    pages = "SELECT pg_read_binary_file(pg_relation_filepath(%s))"
    tables = [source.table for source in SOURCES]
    return {table for table in tables if word.encode() in run(pages, f"{table}_search")[0][0]}


def candidates(author, term):
    lookup = index_of(MESSAGES).candidates([author.pk], [term])
    return len(run(lookup.sql, *lookup.params))


def test_a_lookup_meets_nothing_that_other_authors_wrote(ada, bob, editor, conversation):
    for author, text in [(ada, "Quince"), (ada, "Medlar"), *[(bob, "Quince")] * 3]:
        write(author, conversation, text)

    assert (candidates(ada, "qui"), candidates(bob, "qui")) == (1, 3)


def test_deleted_text_leaves_the_indexes_bytes_each_time(ada, owner, conversation):
    write(ada, conversation, "A wombat")
    for word in ("quozka", "echidna", "bandicoot"):
        attachment_row(ada, word, message=write(ada, doomed := owner.conversation(title=word), word))
        assert indexes_that_hold(word) == {source.table for source in SOURCES}

        owner.succeed("DELETE", f"/api/conversations/{doomed}/")
        assert found(word) == []
        purge_indexes()
        apply_retention()

        assert indexes_that_hold(word) == places_that_hold(word[2:]) == set()
    assert found("wombat") == ["A wombat"]


def test_a_replaced_title_leaves_the_indexes_bytes(owner):
    conversation = owner.conversation(title="Quozka")
    owner.succeed("PATCH", f"/api/conversations/{conversation}/", {"title": "Wombat"})

    purge_indexes()

    assert (indexes_that_hold("quozka"), indexes_that_hold("wombat")) == (
        set(),
        {Conversation._meta.db_table},
    )


def test_erased_text_leaves_the_bytes_and_the_rest_is_still_found(ada, bob, editor, conversation):
    write(ada, conversation, "A quozka")
    named = write(bob, conversation, "A bandicoot")
    write(bob, conversation, "A wombat")
    assert indexes_that_hold("quozka") == indexes_that_hold("bandicoot") == {MESSAGES.table}

    erase_in_a_case(named)
    finish_deleting()
    assert indexes_that_hold("bandicoot") == places_that_hold("ndicoot") == set()
    erase_user(ada.pk, COMMAND)
    assert indexes_that_hold("quozka") == places_that_hold("ozka") == set()

    assert found("a") == ["A wombat"]


@pytest.mark.sqlite
def test_searching_and_writing_go_on_during_a_rebuild(ada, conversation, monkeypatch):
    doomed = [write(ada, conversation, "Medlar") for _ in range(12)]
    steps = []

    def meanwhile():
        steps.append(write(ada, conversation, "Quince"))
        Message.objects.filter(pk=doomed[-1].pk).update(text_key=search_key("Changed"))
        doomed.pop().delete()
        assert (len(found("quince")), len(found("medlar"))) == (len(steps), len(doomed))

    monkeypatch.setattr(sqlite, "MERGES_PER_REBUILD", 0)
    monkeypatch.setattr(sqlite, "ROWS_AT_ONCE", 3)
    monkeypatch.setattr(sqlite, "give_way", meanwhile)
    doomed.pop().delete()
    purge_indexes()

    assert len(steps) >= 2
    assert [candidates(ada, term) for term in ("quince", "medlar", "changed")] == [len(steps), len(doomed), 0]


@pytest.mark.sqlite
def test_a_larger_index_forgets_in_small_steps_without_a_rebuild(ada, conversation, monkeypatch):
    for message in range(20):
        write(ada, conversation, " ".join(f"w{word}x{message}" for word in range(500)))
    steps = []
    monkeypatch.setattr(sqlite, "PAGES_AT_ONCE", 2)
    monkeypatch.setattr(sqlite, "give_way", lambda: steps.append(write(ada, conversation, "Quince")))
    monkeypatch.delattr(sqlite.SqliteIndex, "_empty")

    for word in ("bandicoot", "wallaby", "zebrafinch"):
        write(ada, conversation, word).delete()
        assert indexes_that_hold(word) == {MESSAGES.table}
        purge_indexes()
        assert indexes_that_hold(word) == set()

    assert len(steps) >= 9
    assert (candidates(ada, "quince"), candidates(ada, "w499x")) == (len(steps), 20)


@pytest.mark.sqlite
def test_the_index_outlives_more_purges_than_fts5_has_levels_for(ada, conversation, monkeypatch):
    write(ada, conversation, " ".join(f"w{word}" for word in range(2000)))
    monkeypatch.setattr(sqlite, "give_way", lambda: None)

    with transaction.atomic():
        for _ in range(1100):
            run(f"UPDATE {MESSAGES.table}_search_state SET deletions = deletions + 1")
            index_of(MESSAGES).purge()

    assert candidates(ada, "w1999") == 1


@pytest.mark.postgres
def test_an_erasure_that_cannot_rebuild_the_index_says_so(ada, conversation, monkeypatch):
    message = write(ada, conversation, "A quozka")
    monkeypatch.setattr(postgresql, "PATIENCE_SECONDS", 0.1)

    with psycopg.connect(connection.connection.info.dsn) as backup:
        backup.execute(f"SELECT 1 FROM {MESSAGES.table}")
        erase_in_a_case(message)
        with pytest.raises(PrivacyError, match="search index still holds"):
            scrub()
    purge_indexes()

    assert indexes_that_hold("quozka") == set()


@pytest.mark.postgres
def test_what_an_interrupted_rebuild_left_behind_is_dropped(ada, conversation):
    name = index_of(MESSAGES).name
    run(f"CREATE INDEX {name}_ccnew ON {MESSAGES.table} (position)")
    write(ada, conversation, "Quince").delete()

    purge_indexes()

    assert run("SELECT to_regclass(%s)", f"{name}_ccnew") == [(None,)]


@pytest.mark.sqlite
def test_the_index_outlives_a_migration_that_remakes_its_table(ada, conversation):
    write(ada, conversation, "Quince before")
    with connection.schema_editor() as editor:
        editor._remake_table(Message)
    write(ada, conversation, "Quince during")

    call_command("migrate", verbosity=0)
    write(ada, conversation, "Quince after")

    assert found("quince") == ["Quince after", "Quince during", "Quince before"]


def test_the_migration_indexes_what_was_written_before_it(ada, conversation):
    write(ada, conversation, "Une École")
    call_command("migrate", "conversations", "0001", verbosity=0)

    call_command("migrate", verbosity=0)

    assert found("ecole") == ["Une École"]
