"""Runs llama-server on one thread, and asks it through our adapter or OpenAI's SDK."""

import asyncio
import contextlib
import subprocess
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp
import openai

from providers.base import Options
from providers.events import Finish, TextDelta, TokenCount
from providers.openai_chat import OpenAIChat
from providers.prompt import PromptMessage, Request
from tests.harness.ports import free_port

MODEL, KEY, CONTEXT = "smol", "the-key", 2048
PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Answer:
    text: str
    reason: str | None
    tokens: TokenCount | None


@dataclass(frozen=True)
class Server:
    root: str
    key: str = KEY

    def adapter(self, limit: int | None = None) -> OpenAIChat:
        access = Options(base_url=f"{self.root}/v1", api_key=self.key, temperature=0, max_output_tokens=limit)
        return OpenAIChat(MODEL, access)

    def sdk(self) -> openai.AsyncOpenAI:
        return openai.AsyncOpenAI(base_url=f"{self.root}/v1", api_key=self.key, max_retries=0)

    async def ask_adapter(self, question: str, limit: int = 40) -> Answer:
        events = [event async for event in self.adapter(limit).stream(asking(question))]
        return Answer(
            "".join(event.text for event in events if isinstance(event, TextDelta)),
            next((event.reason for event in events if isinstance(event, Finish)), None),
            next((event for event in reversed(events) if isinstance(event, TokenCount)), None),
        )

    async def ask_sdk(self, question: str, limit: int = 40) -> Answer:
        async with self.sdk() as sdk:
            reply = await sdk.chat.completions.create(
                model=MODEL, messages=[{"role": "user", "content": question}], temperature=0, max_tokens=limit
            )
        tokens = TokenCount(usage.prompt_tokens, usage.completion_tokens) if (usage := reply.usage) else None
        return Answer(reply.choices[0].message.content or "", reply.choices[0].finish_reason, tokens)

    async def get(self, path: str) -> Any:
        headers = {"Authorization": f"Bearer {self.key}"}
        async with aiohttp.request(
            "GET", self.root + path, headers=headers, raise_for_status=True
        ) as response:
            return await response.json()


def asking(question: str) -> Request:
    return Request((PromptMessage("user", question),))


@contextlib.asynccontextmanager
async def serving(model: Path) -> AsyncIterator[Server]:
    port = free_port()
    process = await asyncio.create_subprocess_exec(
        *("llama-server", "--model", model, "--alias", MODEL, "--api-key", KEY, "--ctx-size", str(CONTEXT)),
        *("--host", "127.0.0.1", "--port", str(port), "--parallel", "1", "--threads", "1", "--slots"),
        "--no-cache-prompt",  # a cached prompt can round differently, and so change the answer
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        server = Server(f"http://127.0.0.1:{port}")
        async with asyncio.timeout(PATIENCE_SECONDS):
            await until_healthy(server, process)
        yield server
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def until_healthy(server: Server, process: asyncio.subprocess.Process) -> None:
    while process.returncode is None:
        with contextlib.suppress(aiohttp.ClientError):
            await server.get("/health")
            return
        await asyncio.sleep(0.1)
    raise RuntimeError(f"llama-server exited with {process.returncode}.")
