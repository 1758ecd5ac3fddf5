"""The floor: hands a provider's tokens to sockets, and stores nothing. `--port N`, with OPENAI_BASE_URL."""

import json
import os
import sys
from collections import defaultdict

import aiohttp
from aiohttp import web

viewers: defaultdict[str, list[web.WebSocketResponse]] = defaultdict(list)


async def ask(request: web.Request) -> web.WebSocketResponse:
    socket, prompt = await _join(request)
    body = {"messages": [{"role": "user", "content": prompt}]}
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as session,
        session.post(url, json=body) as response,
    ):
        async for line in response.content:
            if line.startswith(b"data: {") and (
                text := json.loads(line[6:])["choices"][0]["delta"].get("content")
            ):
                await _tell(
                    prompt, {"type": "frames", "frames": [{"type": "text-delta", "id": "t", "delta": text}]}
                )
    await _tell(prompt, {"type": "end"})
    del viewers[prompt]
    return socket


async def watch(request: web.Request) -> web.WebSocketResponse:
    socket, _ = await _join(request)
    async for _ in socket:
        pass
    return socket


async def replay(request: web.Request) -> web.WebSocketResponse:
    """Keeps the messages that it is sent, and sends them all back when it is asked to join."""
    await (socket := web.WebSocketResponse()).prepare(request)
    kept = []
    while '"join"' not in (text := await socket.receive_str())[:16]:
        kept.append(text)
        await socket.send_str("kept")
    for text in (*kept, json.dumps({"type": "end"})):
        await socket.send_str(text)
    return socket


async def _join(request: web.Request) -> tuple[web.WebSocketResponse, str]:
    await (socket := web.WebSocketResponse()).prepare(request)
    viewers[request.match_info["prompt"]].append(socket)
    return socket, request.match_info["prompt"]


async def _tell(prompt: str, message: object) -> None:
    text = json.dumps(message)
    for socket in viewers[prompt]:
        await socket.send_str(text)


async def ready(_: web.Request) -> web.Response:
    return web.Response()


if __name__ == "__main__":
    application = web.Application()
    application.add_routes(
        [
            web.get("/readyz", ready),
            web.get("/ask/{prompt}", ask),
            web.get("/watch/{prompt}", watch),
            web.get("/replay", replay),
        ]
    )
    web.run_app(application, host="127.0.0.1", port=int(sys.argv[-1]), print=None, backlog=2048)
