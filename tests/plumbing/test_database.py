import asyncio
import sqlite3

import pytest
from django.db import OperationalError
from structlog.testing import capture_logs

from plumbing import database


@pytest.mark.parametrize(("seconds_between", "warnings"), [(3600, 1), (0, 3)])
def test_an_outage_is_logged_by_its_kind_and_not_for_every_try(monkeypatch, seconds_between, warnings):
    monkeypatch.setattr(database, "RETRY_SECONDS", 0)
    monkeypatch.setattr(database, "SECONDS_BETWEEN_WARNINGS", seconds_between)
    outages = [sqlite3.NotSupportedError("Private words")] * 3

    def query():
        if outages:
            raise OperationalError("Private words") from outages.pop()
        return "rows"

    with capture_logs() as logs:
        assert asyncio.run(database.Threads("tested", 1).run_with_retry(query)) == "rows"

    line = {"event": "database_unavailable", "threads": "tested", "cause": "NotSupportedError"}
    assert logs == [line | {"log_level": "warning"}] * warnings
