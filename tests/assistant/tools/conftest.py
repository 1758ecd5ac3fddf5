import pytest

from tests.assistant.tools import samples
from tests.harness.client import Client


@pytest.fixture
def notebook(tmp_path):
    yield (notebook := samples.Notebook(tmp_path))
    notebook.release()


@pytest.fixture
def client(engine, ada, settings):
    settings.TOOLS = [*settings.TOOLS, *samples.PATHS]
    return Client(ada)
