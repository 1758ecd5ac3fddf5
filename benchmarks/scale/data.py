"""A year of use, written with bulk SQL. It runs inside an installation, through `manage.py shell`."""

import contextlib
import itertools
import json
import random
from collections.abc import Iterator

from django.db import connection, transaction
from django.db.models import Model

from accounts.models import Token, User
from assistant.models import Usage
from benchmarks.scale.shape import MESSAGES_PER_CONVERSATION, MESSAGES_PER_USER, WORDS
from conversations.models import Conversation, Member, Message
from conversations.search import search_key
from conversations.search.index import SOURCES, run
from conversations.search.upkeep import index_of
from streams.models import StreamSession

TEXTS = 10_007  # of each kind; a prime, so that no user meets the same one twice in a row
TITLE_WORDS, QUESTION_WORDS, REPLY_WORDS = 4, 10, 30
YEAR, DAY = 365 * 86_400, 86_400
FILLED = (Conversation, Member, Message, StreamSession, Usage)
ON_SQLITE = connection.vendor == "sqlite"


def fill(messages: int, heavy: int = 0) -> None:
    """Prints a token for an ordinary user, and one for the user who has `heavy` of the messages."""
    random.seed(0)
    users = [User(username=f"member{n}") for n in range((messages - heavy) // MESSAGES_PER_USER + 1)]
    *ordinary, heavy_user = users
    with _in_bulk():
        for user in users:
            user.save()
        owners = ordinary * (MESSAGES_PER_USER // MESSAGES_PER_CONVERSATION)
        owners += [heavy_user] * (heavy // MESSAGES_PER_CONVERSATION)
        random.shuffle(owners)
        _make_ingredients(owners)
        _insert_conversations(len(owners))
        _insert_messages(len(owners))
    print(Token.issue(ordinary[0], "A benchmark"), Token.issue(heavy_user, "A benchmark"))


@contextlib.contextmanager
def _in_bulk() -> Iterator[None]:
    """Indexes are made last. PostgreSQL then gets what autovacuum would have given it over the year."""
    for setting in (
        ("PRAGMA cache_size = -2000000", "PRAGMA foreign_keys = OFF", "PRAGMA temp_store = MEMORY")
        if ON_SQLITE
        else (
            "SET session_replication_role = replica",
            "SET idle_in_transaction_session_timeout = 0",
            "SET maintenance_work_mem = '1GB'",
        )
    ):
        run(setting)
    with transaction.atomic():
        for source in SOURCES:
            index_of(source).drop()
        indexes = [index for model in FILLED for index in _indexes_of(model)]
        for name, _ in indexes:
            run(f"DROP INDEX {name}")
        yield
        for _, definition in indexes:
            run(definition)
        for source in SOURCES:
            index_of(source).create()
    for statement in ["PRAGMA wal_checkpoint(TRUNCATE)"] if ON_SQLITE else ["VACUUM ANALYZE", "CHECKPOINT"]:
        run(statement)


def _indexes_of(model: type[Model]) -> list[tuple[str, str]]:
    return run(
        "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql NOT NULL AND tbl_name = %s"
        if ON_SQLITE
        else "SELECT indexname, indexdef FROM pg_indexes "
        "WHERE tablename = %s AND indexname NOT IN (SELECT conname FROM pg_constraint)",
        model._meta.db_table,
    )


def _make_ingredients(owners: list[User]) -> None:
    """Conversation `c` has an owner, and place `p` in it a role. Text `t` has words by Zipf's law."""
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
    lengths = [TITLE_WORDS] * TEXTS + [QUESTION_WORDS] * TEXTS + [REPLY_WORDS] * TEXTS
    texts = [" ".join(random.choices(WORDS, cum_weights=weights, k=length)) for length in lengths]
    id_type, json_type = ("text", "text") if ON_SQLITE else ("uuid", "jsonb")
    _table("owners", f"c bigint PRIMARY KEY, owner {id_type}", [(user.pk.hex,) for user in owners])
    _table(
        "places",
        "p bigint PRIMARY KEY, role text",
        [("user",), ("assistant",)] * (MESSAGES_PER_CONVERSATION // 2),
    )
    rows = [(text, search_key(text), json.dumps([{"type": "text", "text": text}])) for text in texts]
    _table("texts", f"t bigint PRIMARY KEY, words text, key text, parts {json_type}", rows)


def _table(name: str, columns: str, rows: list[tuple[str, ...]]) -> None:
    run(f"CREATE TEMPORARY TABLE {name} ({columns})")
    with connection.cursor() as cursor:
        numbered = [(number, *row) for number, row in enumerate(rows)]
        cursor.executemany(f"INSERT INTO {name} VALUES (%s{', %s' * len(rows[0])})", numbered)
    run(f"ANALYZE {'temp' if ON_SQLITE else 'pg_temp'}.{name}")


def _insert_conversations(count: int) -> None:
    at, last = _moment(count), _id(f"(c + 1) * {MESSAGES_PER_CONVERSATION} - 1")
    titled = f"owners JOIN texts ON t = c %% {TEXTS}"
    _insert(
        Conversation, titled, id=_id("c"), title="words", title_key="key", title_author="owner", created_at=at
    )
    mine = {"conversation": _id("c"), "user": "owner", "role": "'owner'", "current": last}
    _insert(Member, "owners", id=_id("c"), joined_at=at, updated_at=at, **mine)


def _insert_messages(conversations: int) -> None:
    number, at = f"c * {MESSAGES_PER_CONVERSATION} + p", _moment(conversations, "p")
    pk, places = _id(number), "owners CROSS JOIN places"
    _insert(
        Message,
        f"{places} CROSS JOIN texts WHERE t = ({number}) %% {TEXTS} + (1 + p %% 2) * {TEXTS} ORDER BY c, p",
        id=pk,
        conversation=_id("c"),
        author="owner",
        role="role",
        position="p + 1",
        parts="parts",
        text_key="key",
        created_at=at,
        parent=f"CASE WHEN p > 0 THEN {_id(f'{number} - 1')} END",
        client_id=f"CASE WHEN role = 'user' THEN CAST({pk} AS text) ELSE '' END",
    )
    replies = f"{places} WHERE role = 'assistant' ORDER BY c, p"
    ended = {"created_at": at, "started_at": at, "ended_at": at, "status": "'complete'", "log": "'pruned'"}
    _insert(StreamSession, replies, message=pk, user="owner", lane=_id("c"), final_length="40", **ended)
    _insert(Usage, replies, id=pk, reply=pk, user="owner", input_tokens="300", cost="1000", created_at=at)


def _insert(model: type[Model], rows: str, **expressions: str) -> None:
    """A field without an expression gets its default."""
    fields = model._meta.concrete_fields
    columns = ", ".join(connection.ops.quote_name(field.column) for field in fields)
    values = ", ".join(expressions.get(field.name, "%s") for field in fields)
    defaults = [f.get_db_prep_save(f.get_default(), connection) for f in fields if f.name not in expressions]
    run(f"INSERT INTO {model._meta.db_table} ({columns}) SELECT {values} FROM {rows}", *defaults)


def _id(number: str) -> str:
    """Scattered, as random ids are."""
    scattered = f"({number}) * 2654435761 %% 4294967296"
    if ON_SQLITE:
        return f"printf('%%08x%%024x', {scattered}, {number})"
    return f"(lpad(to_hex({scattered}), 8, '0') || lpad(to_hex({number}), 24, '0'))::uuid"


def _moment(conversations: int, seconds: str = "0") -> str:
    """The last is two days ago, so every log has been pruned."""
    ago = f"{YEAR + 2 * DAY} - c * {YEAR} / {conversations} - {seconds}"
    return (
        f"datetime('now', -({ago}) || ' seconds')" if ON_SQLITE else f"now() - ({ago}) * interval '1 second'"
    )
