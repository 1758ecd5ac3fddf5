import pytest

from privacy.snapshot import snapshot
from tests.streams.locks import idle_milliseconds_allowed


@pytest.mark.postgres
def test_a_snapshot_may_idle_an_hour_longer_while_files_are_copied(transactional_db):
    usual = idle_milliseconds_allowed()

    with snapshot():
        assert idle_milliseconds_allowed() == usual + 3_600_000

    assert idle_milliseconds_allowed() == usual
