import pytest

from streams.bus import bus
from tests.streams.engine import Engine
from tests.streams.simulated import Simulation


@pytest.fixture
def configure(settings):
    def change(**options):
        settings.STREAMS = settings.STREAMS | options

    change(producer="tests.streams.engine.produce", max_per_user=100)
    return change


@pytest.fixture
def engine(transactional_db, configure):
    with Engine() as engine:
        yield engine


@pytest.fixture
def simulation(db, configure, monkeypatch):
    return Simulation(monkeypatch)


@pytest.fixture
def notices(monkeypatch):
    """Those that are published, whether or not the test's transaction ever commits."""
    published = []
    for way in ("publish_frames", "publish_on_commit"):
        monkeypatch.setattr(bus, way, published.append)
    return published
