from unittest.mock import Mock

import pytest

from plumbing import database


def test_bulk_work_pauses_for_twice_as_long_as_it_worked_but_not_after_each_trifle(monkeypatch):
    clock, pauses = Mock(), []
    clock.monotonic.return_value = 0
    monkeypatch.setattr(database, "time", clock)
    monkeypatch.setattr(database, "give_way", pauses.append)

    for seconds in database.taking_turns([0.01, 0.01, 0.01, 0.3, 60]):
        clock.monotonic.return_value += seconds

    assert pauses == pytest.approx([0.06, 0.6, database.LONGEST_TURN_SECONDS])
