"""The requests that people make all day cost the same however much there is."""

import re
import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assistant.models import Usage
from conversations import actions
from conversations.models import Conversation, Member, Message
from conversations.search.index import run
from streams.models import StreamSession
from tests.conversations.search.writing import write

pytestmark = pytest.mark.django_db

MOST_QUERIES = 25  # a few milliseconds each, if the database is on another machine
REQUESTS = (
    "POST /api/conversations/",
    "POST /api/conversations/{conversation}/messages/",
    "GET /api/conversations/",
    "GET /api/conversations/{conversation}/messages/",
    "GET /api/search/?q=quince",
    "GET /api/conversations/?q=quince",
)
LARGE_TABLES = "|".join(
    model._meta.db_table for model in (Conversation, Member, Message, StreamSession, Usage)
)


def queries_of(request, client, conversation):
    method, path = request.format(conversation=conversation).split()
    body = {"text": "Quince?", "id": str(uuid.uuid4())} if method == "POST" else None
    with CaptureQueriesContext(connection) as queries:
        client.succeed(method, path, body)
    return [query["sql"] for query in queries if "SAVEPOINT" not in query["sql"]]


@pytest.mark.parametrize("asked", REQUESTS)
def test_a_request_makes_few_queries_however_much_there_is(asked, ada, bob, owner, editor, conversation):
    write(ada, conversation, "Quince")
    owner.send(conversation=conversation)  # the first send also stores the conversation's model
    few = len(queries_of(asked, owner, conversation))
    for _ in range(5):
        other = actions.create_conversation(ada, "Quince")[0].conversation_id
        write(ada, other, "Quince")
        write(bob, conversation, "Quince", role="assistant")
        owner.send(conversation=other)

    assert len(queries_of(asked, owner, conversation)) <= few <= MOST_QUERIES


@pytest.mark.sqlite
@pytest.mark.parametrize("asked", REQUESTS)
def test_no_request_reads_a_whole_table(asked, ada, owner, conversation):
    """Without statistics, SQLite plans alike at any size. It takes `IS NULL` for a narrow lookup."""
    write(ada, conversation, "Quince")

    plans = [
        step
        for query in queries_of(asked, owner, conversation)
        if not query.startswith("INSERT")
        for *_, step in run(f"EXPLAIN QUERY PLAN {query}")
    ]

    whole = rf"^SCAN ({LARGE_TABLES}|[A-Z]\d+)\b(?! USING INDEX unfinished)|\((caller|parent)_id=\?\)"
    assert [step for step in plans if re.search(whole, step)] == []
