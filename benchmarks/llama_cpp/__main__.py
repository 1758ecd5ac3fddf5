"""Checks the Chat Completions adapter and OpenAI's SDK on a real llama.cpp: python -m benchmarks.llama_cpp

Needs llama-server on the PATH. Exits with 1 on any mismatch.
"""

import asyncio
import contextlib
import shutil
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

import openai

from benchmarks.llama_cpp.model import write_gguf
from benchmarks.llama_cpp.server import CONTEXT, MODEL, PATIENCE_SECONDS, Server, asking, serving
from providers.base import ProviderError
from providers.local.download import download, find_cached

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = "What is the capital of France? Answer in one sentence."
STORY = "Write a long story about a lighthouse keeper."


class Mismatch(Exception):
    pass


def expect(got: object, wanted: object) -> None:
    if got != wanted:
        raise Mismatch(f"{got!r} is not {wanted!r}")


async def text_and_usage(server: Server) -> object:
    answer = await server.ask_adapter(CAPITAL)
    expect(answer, await server.ask_sdk(CAPITAL))
    expect(("Paris" in answer.text, answer.reason), (True, "stop"))
    return answer


async def length_cut_off(server: Server) -> object:
    answer = await server.ask_adapter(STORY, 8)
    expect(answer, await server.ask_sdk(STORY, 8))
    expect((answer.reason, answer.tokens and answer.tokens.output), ("length", 8))
    return answer


async def wrong_key(server: Server) -> object:
    return await both_fail(replace(server, key="wrong"), CAPITAL, ("provider_auth", 401))


async def context_too_long(server: Server) -> object:
    return await both_fail(server, "word " * 2 * CONTEXT, ("context_too_long", 400))


async def both_fail(server: Server, question: str, wanted: tuple[str, int]) -> object:
    ours, theirs = await asyncio.gather(
        server.ask_adapter(question), server.ask_sdk(question), return_exceptions=True
    )
    if not (isinstance(ours, ProviderError) and isinstance(theirs, openai.APIStatusError)):
        raise Mismatch(f"{ours!r} and {theirs!r} are not both refusals")
    expect((ours.code, theirs.status_code), wanted)
    return ours.message


async def stop(server: Server) -> object:
    """The story is hundreds of tokens long, so a server that did not notice would go on well past 50."""
    async with contextlib.aclosing(server.adapter().stream(asking(STORY))) as events:
        await anext(events)
        expect((await server.get("/slots"))[0]["is_processing"], True)
    stopped = time.perf_counter()
    while (slot := (await server.get("/slots"))[0])["is_processing"]:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    progress = slot["next_token"]
    tokens = (progress[0] if isinstance(progress, list) else progress)["n_decoded"]
    expect(tokens < 50, True)
    return f"idle after {time.perf_counter() - stopped:.2f} s, with {tokens} tokens made"


async def list_models(server: Server) -> object:
    names = await server.adapter().list_models()
    async with server.sdk() as sdk:
        expect(names, [model.id async for model in sdk.models.list()])
    expect(names, [MODEL])
    with contextlib.suppress(ProviderError):
        await replace(server, key="wrong").adapter().list_models()
        return f"{names}, even with a wrong key"
    return names


CHECKS = [text_and_usage, length_cut_off, wrong_key, context_too_long, stop, list_models]


async def holds(check: Callable[[Server], Awaitable[object]], server: Server) -> bool:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            print(f"ok    {check.__name__}: {await check(server)}")
    except (Mismatch, ProviderError, TimeoutError) as error:
        print(f"FAIL  {check.__name__}: {error!r}")
        return False
    return True


async def run_checks(model: Path) -> list[bool]:
    async with serving(model) as server:
        return [await holds(check, server) for check in CHECKS]


def main() -> None:
    if not shutil.which("llama-server"):
        sys.exit("llama-server is not on the PATH.")
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.gguf"
        write_gguf(find_cached(REPOSITORY) or download(REPOSITORY, lambda fraction: None), model)
        sys.exit(0 if all(asyncio.run(run_checks(model))) else 1)


if __name__ == "__main__":
    main()
