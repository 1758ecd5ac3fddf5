import pytest
from django.db import connection, transaction

from conversations.models import Message
from conversations.search.index import run
from conversations.search.upkeep import purge_indexes
from privacy.audit import COMMAND
from privacy.erasure.account import erase_user
from privacy.erasure.statistics import keep_out_of_statistics
from tests.privacy.everything import conversation_of, fill_every_model, say

pytestmark = pytest.mark.postgres

MESSAGES = "conversations_message"


def sampled(word):
    rows = run("SELECT tablename, attname FROM pg_stats AS each WHERE each::text ILIKE %s", f"%{word}%")
    return {".".join(row) for row in rows}


def sample_as_an_earlier_release_did():
    for column in ("parts", "text_key"):
        run(f"ALTER TABLE {MESSAGES} ALTER {column} SET STATISTICS -1")
    run(f"ALTER INDEX {MESSAGES}_search ALTER 1 SET STATISTICS -1")
    run("ANALYZE")
    assert {f"{MESSAGES}.parts", f"{MESSAGES}.text_key"} < sampled("quokka")


@pytest.fixture
def talkative(ada):
    conversation = conversation_of(ada)
    for number in range(3):
        say(ada, conversation, f"Quokka {number}")
    return conversation


def test_no_personal_column_is_sampled_but_the_keys_are(ada, bob):
    for user in (ada, bob):  # a single value gives no sample
        fill_every_model(user, f"quokka{user.username}")

    run("ANALYZE")

    assert sampled("quokka") == sampled("192.0.2.1") == set()
    assert f"{MESSAGES}.author_id" in sampled(str(ada.pk))


def test_an_erasure_clears_samples_that_were_taken_before(ada, talkative):
    sample_as_an_earlier_release_did()

    erase_user(ada.pk, COMMAND)

    assert sampled("quokka") == set()


def test_an_owner_who_is_no_superuser_clears_them_too_and_the_triggers_stay(ada, talkative):
    sample_as_an_earlier_release_did()
    triggers = run("SELECT tgname FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1")

    with transaction.atomic():
        run("CREATE ROLE plain")
        run("GRANT ALL ON SCHEMA public TO plain")
        for table in connection.introspection.table_names():
            run(f"ALTER TABLE {table} OWNER TO plain")
        run("SET LOCAL ROLE plain")
        keep_out_of_statistics()
        assert sampled("quokka") == set()
        run("RESET ROLE; REASSIGN OWNED BY plain TO CURRENT_USER; DROP OWNED BY plain; DROP ROLE plain")

    run("ANALYZE")
    assert sampled("quokka") == set()
    assert run("SELECT tgname FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1") == triggers


def test_an_index_that_a_purge_made_anew_is_not_sampled_either(ada, talkative):
    Message.objects.filter(position=1).update(text_key="")

    purge_indexes()
    run("ANALYZE")

    assert sampled("quokka") == set()
