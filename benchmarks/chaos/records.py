"""Reads what a chaos run left in PostgreSQL. Plain SQL, so that the product's readers are no witness."""

import json
import zlib
from collections import defaultdict

import psycopg
from psycopg.rows import dict_row

from benchmarks.chaos.checks import Reply
from streams.fold import Frame

REPLIES = """
    SELECT reply.id::text, question.client_id AS send, reply.parts, reply.metadata,
           session.status, session.error ->> 'code' AS failure,
           session.lease_expires_at IS NOT NULL AS leased
    FROM conversations_message question
    JOIN conversations_message reply ON reply.parent_id = question.id
    LEFT JOIN streams_streamsession session ON session.message_id = reply.id
    WHERE reply.role = 'assistant'
"""
QUESTIONS = "SELECT client_id FROM conversations_message WHERE role = 'user'"
BATCHES = "SELECT session_id::text, first_seq, compressed, data FROM streams_framebatch ORDER BY first_seq"


def read(url: str) -> tuple[list[str], list[Reply]]:
    """The client's id of every stored question, and every reply."""
    with psycopg.connect(url) as connection:
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ  # logs are being compacted
        logs = _logs(connection)
        rows = connection.cursor(row_factory=dict_row).execute(REPLIES)
        replies = [Reply(**row, log=logs[row["id"]]) for row in rows]
        return [client_id for (client_id,) in connection.execute(QUESTIONS)], replies


def _logs(connection: psycopg.Connection) -> dict[str, list[tuple[int, Frame]]]:
    logs = defaultdict(list)
    for reply, first_seq, compressed, data in connection.execute(BATCHES):
        lines = zlib.decompress(data) if compressed else data
        logs[reply] += enumerate(map(json.loads, lines.split(b"\n")), first_seq)
    return logs
