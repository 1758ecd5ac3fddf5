import pytest

from providers.local.generation import Model
from providers.local.installer import Installer
from tests.providers.local.asking import MODEL
from tests.providers.local.hub import Hub
from tests.providers.local.miniature import write_miniature


@pytest.fixture(scope="session")
def installed():
    return Installer(MODEL, lambda progress: None).install()


@pytest.fixture(scope="session")
def model(installed):
    return Model.load(installed.checkpoint, installed.graph)


@pytest.fixture(scope="session")
def miniature(installed, tmp_path_factory):
    return write_miniature(installed.checkpoint, tmp_path_factory.mktemp("models") / "miniature")


@pytest.fixture
def cache(installed, tmp_path, monkeypatch):
    """An empty Hugging Face cache for the processes that the test starts."""
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache" / "hub"))
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "cache" / "assets"))
    return tmp_path / "cache"


@pytest.fixture
def hub(miniature, cache, monkeypatch):
    with Hub(miniature) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.delenv("HF_TOKEN", raising=False)
        yield hub
