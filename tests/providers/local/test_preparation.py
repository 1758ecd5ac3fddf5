import asyncio
import json
import shutil
import signal
import sys
from itertools import pairwise

import psutil
import pytest

from providers.base import ProviderError
from providers.local import host
from providers.local.provider import LocalProvider

SERVER = """
import asyncio, sys
from providers.local.provider import LocalProvider

async def show(label, fraction):
    if label.startswith("Downloading") and fraction > 0.4:
        print("half-way", flush=True)

asyncio.run(LocalProvider(sys.argv[1]).prepare(show))
print("ready", flush=True)
sys.stdin.read()
"""


class Caller:
    """Prepares a model in the background and keeps what it was shown."""

    def __init__(self, model):
        self.shown = []
        self.half_way = asyncio.Event()
        self.task = asyncio.create_task(LocalProvider(str(model)).prepare(self.show))

    async def show(self, label, fraction):
        self.shown.append((label, fraction))
        if label.startswith("Downloading") and fraction > 0.4:
            self.half_way.set()


async def failure_of(model):
    with pytest.raises(ProviderError) as failure:
        await Caller(model).task
    return failure.value


@pytest.fixture
async def start_server():
    servers = []

    async def start(model):
        pipe = asyncio.subprocess.PIPE
        command = [sys.executable, "-c", SERVER, str(model)]
        servers.append(await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe))
        return servers[-1]

    yield start
    for server in servers:
        await server.communicate(b"")


async def printed(server, text):
    async for line in server.stdout:
        if text in line.decode():
            return True
    return False


async def ended(process):
    while is_alive(process):  # noqa: ASYNC110
        await asyncio.sleep(0.01)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_callers_share_one_download_and_one_may_leave(hub, capfd):
    hub.flowing.clear()
    leaver, stayer = Caller(hub.repository), Caller(hub.repository)
    await asyncio.gather(leaver.half_way.wait(), stayer.half_way.wait())
    leaver.task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await leaver.task
    hub.flowing.set()
    await stayer.task

    assert hub.weight_downloads == 1
    assert all(earlier != later for earlier, later in pairwise(stayer.shown))
    terminal = capfd.readouterr().err
    assert f"Downloading {LocalProvider(hub.repository).label}: 100%\n" in terminal
    assert "\r" not in terminal


@pytest.mark.everything
async def test_processes_share_one_download_and_a_later_one_makes_no_request(hub, cache, start_server):
    hub.flowing.clear()
    servers = [await start_server(hub.repository) for _ in range(2)]
    for server in servers:
        assert await printed(server, "half-way")
    hub.flowing.set()
    for server in servers:
        assert await printed(server, "ready")
    assert hub.weight_downloads == 1

    [graph] = cache.rglob("model.onnx")
    converted_at = graph.stat().st_mtime_ns
    hub.requests.clear()
    await Caller(hub.repository).task
    assert hub.requests == []
    assert graph.stat().st_mtime_ns == converted_at


@pytest.mark.everything
async def test_a_server_stopped_half_way_leaves_no_process_and_no_damage(hub, cache, start_server):
    hub.flowing.clear()
    server = await start_server(hub.repository)
    assert await printed(server, "half-way")
    [installer] = psutil.Process(server.pid).children()
    server.send_signal(signal.SIGTERM)
    await ended(installer)

    hub.flowing.set()
    server = await start_server(hub.repository)
    assert await printed(server, "ready")
    assert not list(cache.rglob("*.incomplete"))

    [engine] = psutil.Process(server.pid).children()
    await server.communicate(b"")
    await ended(engine)
    assert server.returncode == 0


async def test_a_failed_download_says_so_and_the_next_call_tries_again(hub):
    hub.down = True
    failure = await failure_of(hub.repository)
    assert failure.code == "model_download_failed"
    assert hub.url not in failure.message

    hub.down = False
    await Caller(hub.repository).task
    assert hub.weight_downloads == 1


async def test_a_preparation_that_stands_still_fails(hub, monkeypatch):
    monkeypatch.setattr(host, "SILENCE_LIMIT", 1.0)
    hub.flowing.clear()
    assert (await failure_of(hub.repository)).code == "model_stalled"


@pytest.mark.parametrize("name", ["tests/absent", "/no/such/folder"])
async def test_an_unknown_model_is_not_found(hub, name):
    failure = await failure_of(name)
    assert failure.code == "model_not_found"
    assert "/no/such" not in failure.message


async def test_another_architecture_is_refused_before_its_weights_are_fetched(hub):
    hub.files["config.json"] = json.dumps({"model_type": "gpt2"}).encode()
    failure = await failure_of(hub.repository)
    assert (failure.code, hub.weight_downloads) == ("model_unsupported", 0)
    assert "Llama" in failure.message


async def test_a_folder_with_truncated_weights_fails_without_naming_its_path(miniature, cache, tmp_path):
    weights = shutil.copytree(miniature, tmp_path / "model") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-1000])
    failure = await failure_of(weights.parent)
    assert failure.code == "model_damaged"
    assert str(tmp_path) not in failure.message
    assert not list(cache.rglob("model.onnx")) + list(cache.rglob("*.partial"))


async def test_a_cache_that_cannot_be_written_says_so(miniature, cache):
    cache.mkdir()
    (cache / "assets").write_text("in the way")
    assert (await failure_of(miniature)).code == "model_storage_failed"


@pytest.mark.everything
async def test_a_damaged_conversion_is_made_again(miniature, cache, start_server):
    assert await printed(await start_server(miniature), "ready")
    [graph] = cache.rglob("model.onnx")
    graph.write_bytes(b"not a graph")
    assert (await failure_of(miniature)).code == "model_load_failed"
    await Caller(miniature).task
    assert graph.read_bytes() != b"not a graph"
