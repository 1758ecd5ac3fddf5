import contextlib
import sqlite3

import pytest
from django.db import OperationalError, connection

from conversations.models import Conversation
from plumbing.sqlite import rewrite
from privacy.erasure import scrub
from tests.privacy.erasure.refusals import refusal
from tests.privacy.everything import conversation_of, places_that_hold, say


@pytest.fixture
def reader():
    with contextlib.closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM accounts_user").fetchall()
        yield reader


def pragma(name):
    with connection.cursor() as cursor:
        return cursor.execute(f"PRAGMA {name}").fetchone()[0]


def test_deleted_words_leave_the_index_and_the_files(ada):
    say(ada, conversation_of(ada), "Quokka")
    Conversation.objects.all().delete()

    scrub.scrub()

    assert places_that_hold("quokka") == set()


def test_it_goes_after_any_other_purge_and_says_so_if_the_index_cannot_be_purged(monkeypatch):
    def purge_indexes(*, wait_for_others=False):
        if wait_for_others:
            raise OperationalError("lock timeout")

    monkeypatch.setattr(scrub, "purge_indexes", purge_indexes)

    assert refusal(scrub.scrub) == "The rows are gone, but the search index still holds words: lock timeout."


@pytest.mark.sqlite
def test_a_file_that_cannot_be_rewritten_is_reported(monkeypatch):
    monkeypatch.setattr(rewrite, "rewrite_now", lambda: pragma("syntax error"))

    assert refusal(scrub.scrub).startswith("The rows are gone, but SQLite's file could not be rewritten: ")


@pytest.mark.sqlite
def test_it_waits_for_a_reader_while_letting_writers_in(reader, monkeypatch):
    usual, pauses = pragma("busy_timeout"), []
    monkeypatch.setattr(scrub.time, "sleep", lambda seconds: pauses.append(seconds) or reader.rollback())

    scrub.scrub()

    assert not scrub.unfinished().exists()
    assert (pragma("busy_timeout"), 0 < pauses[-1] < 1) == (usual, True)


@pytest.mark.sqlite
def test_a_reader_that_stays_is_reported(reader, monkeypatch):
    monkeypatch.setattr(scrub, "PATIENCE_SECONDS", 0.01)

    assert refusal(scrub.scrub) == (
        "The rows are gone, but SQLite's files still hold them, since something is reading."
    )
