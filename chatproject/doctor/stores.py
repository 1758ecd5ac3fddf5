"""The database, what it has yet to delete, and Redis."""

import contextlib
from collections.abc import Iterator
from datetime import timedelta

import psycopg
import redis
from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from accounts import secret_key
from accounts.schema import is_migrated
from chatproject import health
from chatproject.doctor.findings import Finding, Fine, Note, Problem
from plumbing.sqlite.space import bytes_lacking_for_rewrite
from privacy.erasure import scrub, tables
from privacy.models import ErasureJob, Scrub

REDIS_SECONDS = 3


def check_database() -> Iterator[Finding]:
    try:
        if connection.vendor == "postgresql":  # the pool would only say that it waited in vain
            psycopg.connect(**connection.get_connection_params()).close()
        if not is_migrated():
            yield Problem("Migrations are pending: run `steadychat migrate`.")
            return
        health.try_writing()
        secret_key.verify()
    except (Error, psycopg.Error) as error:
        reason = " ".join(str(error).partition("\n")[0].split())
        yield Problem(f"{connection.display_name} cannot be used ({reason}). Check DATABASE_URL.")
    else:
        yield Fine(f"{connection.display_name} is up to date and takes writes.")


def check_deletions() -> Iterator[Finding]:
    with contextlib.suppress(Error):  # which the check of the database reports
        yield _deletions()


def _deletions() -> Finding:
    late = timezone.now() - timedelta(days=1)
    if connection.vendor == "sqlite" and (lacking := bytes_lacking_for_rewrite()):
        return Problem(
            f"Clearing deleted text from SQLite's file needs {lacking // 2**20 + 1:,} MiB more room."
        )
    if ErasureJob.objects.filter(created_at__lt=late).exists():
        return Problem("An erasure is over a day old: check that a worker runs, and read its receipt.")
    if connection.vendor == "postgresql" and not tables.are_ours():
        return Problem("Deleted text stays in PostgreSQL's files, since the tables belong to another role.")
    if waiting := scrub.unfinished().filter(requested_at__lt=timezone.now() - scrub.OVERDUE_AFTER).first():
        why = waiting.get_obstacle_display() or "Check that a worker runs."
        return Problem(f"Clearing deleted text out of the database's bytes is overdue. {why}")
    if Scrub.objects.exists() and not Scrub.objects.filter(requested_at__gt=late).exists():
        return Note("Deleted text was last cleared out of the database over a day ago. A worker does that.")
    return Fine("None is overdue.")


def check_redis() -> Iterator[Finding]:
    if not settings.REDIS_URL:
        yield Note("REDIS_URL is not set, which suits one process. Set it if you run more.")
        return
    try:
        with redis.Redis.from_url(
            settings.REDIS_URL, socket_timeout=REDIS_SECONDS, socket_connect_timeout=REDIS_SECONDS, retry=None
        ) as client:
            client.publish("steadychat:doctor", "")
            client.set("steadychat:doctor", "", ex=1)
    except redis.AuthenticationError:
        yield Problem("Redis refuses the sign-in: correct the user and password in REDIS_URL.")
    except redis.ResponseError:
        yield Problem("Redis refuses to publish or store: REDIS_URL must name a primary that allows both.")
    except redis.RedisError:
        yield Problem("Redis does not answer: start it, or correct REDIS_URL.")
    else:
        yield Fine("It publishes and stores.")
