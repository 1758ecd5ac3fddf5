"""Joining a 20,000-frame reply at cursor 0, against the relay sending the same messages from memory."""

import json
import statistics
import time

import aiohttp

from benchmarks.load.contenders import Relay, Steadychat, join
from benchmarks.load.storage import with_logs

FRAMES = 20_000
TRIES = 3


async def measure(server: Steadychat) -> dict[str, float]:
    """Each reply is joined once from its rows, and then again from the cache which that has filled."""
    server.flags += ("--no-worker",)  # which would compact the raw logs
    times: dict[str, list[float]] = {"compacted": [], "raw": [], "cached": [], "memory": []}
    async with server, Relay(server.installation) as relay:
        for form, replies in with_logs(server.installation, f"for_joining({FRAMES}, {TRIES})").items():
            for reply in replies:
                messages = await _timed(times[form], await server.socket(server.users[0]), reply)
                await _timed(times["cached"], await server.socket(server.users[0]), reply)
                await _timed(times["memory"], await _loaded(relay, messages), reply)
    return {f"{form}_ms": 1000 * statistics.median(each) for form, each in times.items()}


async def _timed(times: list[float], socket: aiohttp.ClientWebSocketResponse, reply: str) -> list[str]:
    began, arrived, messages = time.monotonic(), 0.0, []
    async for message in await join(socket, reply):
        arrived = time.monotonic()
        messages.append(message)
    times.append(arrived - began)
    if sum(len(json.loads(message)["frames"]) for message in messages) < FRAMES:
        raise RuntimeError("A join gave too few frames.")
    return messages


async def _loaded(relay: Relay, messages: list[str]) -> aiohttp.ClientWebSocketResponse:
    socket = await relay.http.ws_connect(f"{relay.server.url}/replay")
    for message in messages:
        await socket.send_str(message)
        await socket.receive()
    return socket
