"""A worker's job: deletes what has had its time, except where a hold or a restriction keeps it."""

import structlog

from plumbing.privacy_registry import Retention, personal_rules
from plumbing.sqlite.space import release_space

logger = structlog.get_logger(__name__)


def apply_retention() -> None:
    for rule in personal_rules():
        try:
            if rule.retention:
                rule.retention.expire()
        except Exception:  # an operator's rule, say, must not keep everyone else's data past its time
            logger.exception("retention_failed", rule=rule.name)
    release_space()  # of whatever anyone deleted since the last time


def retentions() -> list[Retention]:
    return [rule.retention for rule in personal_rules() if rule.retention]
