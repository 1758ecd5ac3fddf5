"""A worker's job: deletes what has had its time, except where a hold or a restriction keeps it."""

from plumbing.privacy_registry import Retention, personal_rules
from privacy.erasure.scrub import empty_wal


def apply_retention() -> None:
    for retention in retentions():
        retention.expire()
    empty_wal()  # which still holds whatever anyone deleted since the last time


def retentions() -> list[Retention]:
    return [rule.retention for rule in personal_rules() if rule.retention]
