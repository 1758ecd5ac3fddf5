import pytest

from tests.streams.engine import Engine


@pytest.fixture
def configure(settings):
    def change(**options):
        settings.STREAMS = settings.STREAMS | options

    change(producer="tests.streams.engine.produce", periodic_jobs={}, max_per_user=100)
    return change


@pytest.fixture
def engine(transactional_db, configure):
    with Engine() as engine:
        yield engine
