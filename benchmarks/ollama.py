"""Checks that a real Ollama never cuts a prompt in silence: python -m benchmarks.ollama

Needs ollama on the PATH. It starts a server of its own, and exits with 1 on any mismatch.
"""

import asyncio
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from pathlib import Path

import aiohttp

from benchmarks.llama_cpp.__main__ import (
    CAPITAL,
    REPOSITORY,
    Mismatch,
    expect,
    holds,
    length_cut_off,
    text_and_usage,
)
from benchmarks.llama_cpp.model import write_gguf
from benchmarks.llama_cpp.server import MODEL, PATIENCE_SECONDS, Server, asking
from providers.base import ProviderError
from providers.local.download import download, find_cached
from providers.openai_chat.ollama import Ollama
from providers.prompt import Image, PromptMessage, Request, Tool, ToolCall
from tests.harness.ports import free_port

CONTEXT = 256
LONG = "word " * 2 * CONTEXT


async def refusal_of(server: Server, request: Request) -> tuple[str, int | None]:
    async with contextlib.aclosing(server.adapter(8).stream(request)) as events:
        try:
            first = await anext(events)
        except ProviderError as error:
            return error.code, error.context_tokens
    raise Mismatch(f"{first!r} came instead of a refusal")


async def long_message(server: Server) -> object:
    """It runs first, when the adapter does not yet know that this server is Ollama."""
    expect(await refusal_of(server, asking(LONG)), ("context_too_long", CONTEXT))
    cut = await server.ask_sdk(LONG, 1)
    return f"refused, where the SDK is answered from {cut.tokens and cut.tokens.input} tokens"


async def long_history(server: Server) -> object:
    """Here Ollama would drop whole messages, so that the count of tokens would not give it away."""
    history = (
        PromptMessage("user", LONG),
        PromptMessage("assistant", "Yes."),
        PromptMessage("user", CAPITAL),
    )
    refusal = await refusal_of(server, Request(history))
    expect(refusal, ("context_too_long", CONTEXT))
    return refusal


async def full_context(server: Server) -> object:
    """Ollama would drop half of the prompt, and write on up to the limit."""
    numbers = ", ".join(map(str, range(1, 56)))
    answer = await server.ask_adapter(f"Repeat this list exactly: {numbers}", CONTEXT)
    total = answer.tokens.input + answer.tokens.output if answer.tokens else 0
    expect((answer.reason, abs(total - CONTEXT) <= 1), ("length", True))
    return answer.tokens


async def image(server: Server) -> object:
    message = PromptMessage("user", "What is this?", (Image("image/png", b"png"),))
    expect(await refusal_of(server, Request((message,))), ("no_vision", None))
    return "refused"


async def tool_result(server: Server) -> object:
    """The model's template shows tools and calls, so the count of tokens grows only if they arrive."""
    step = PromptMessage("assistant", "", tool_calls=(ToolCall("1", "look", {"for": LONG}, "Paris"),))
    tool = Tool("look", "Looks something up.", {"type": "object"})
    request = Request((PromptMessage("user", CAPITAL), step), tools=(tool,))
    expect(await refusal_of(server, request), ("context_too_long", CONTEXT))
    return "a long call counts against the context"


async def cost(server: Server) -> object:
    ollama, started = Ollama(MODEL, server.adapter().options), time.perf_counter()
    for _ in range(100):
        expect(await ollama.is_there(), True)
    return f"{(time.perf_counter() - started) * 10:.1f} ms for each call"


CHECKS = [long_message, long_history, text_and_usage, length_cut_off, full_context, image, tool_result, cost]
MODELFILE = '''FROM ./model.gguf
PARAMETER num_thread 1
TEMPLATE """{{ if .Tools }}{{ .Tools }}{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{- end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
'''


@contextlib.asynccontextmanager
async def serving(folder: Path) -> AsyncIterator[Server]:
    address = f"127.0.0.1:{free_port()}"
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "OLLAMA_HOST": address,
        "OLLAMA_CONTEXT_LENGTH": str(CONTEXT),
        "OLLAMA_NO_CLOUD": "1",
    }

    async def start(*arguments: str) -> asyncio.subprocess.Process:
        quiet = subprocess.DEVNULL
        return await asyncio.create_subprocess_exec(
            "ollama", *arguments, cwd=folder, env=environment, stdout=quiet, stderr=quiet
        )

    process, server = await start("serve"), Server(f"http://{address}")
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            print(await version_once_up(server, process))
            creating = await start("create", MODEL)
            expect(await creating.wait(), 0)
        yield server
    finally:
        if process.returncode is None:
            process.terminate()  # a kill would leave its runner behind
        await process.wait()


async def version_once_up(server: Server, process: asyncio.subprocess.Process) -> str:
    while process.returncode is None:
        with contextlib.suppress(aiohttp.ClientError):
            return f"Ollama {(await server.get('/api/version'))['version']}"
        await asyncio.sleep(0.1)
    raise RuntimeError(f"ollama exited with {process.returncode}.")


async def run_checks(folder: Path) -> list[bool]:
    async with serving(folder) as server:
        return [await holds(check, server) for check in CHECKS]


def main() -> None:
    if not shutil.which("ollama"):
        sys.exit("ollama is not on the PATH.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        checkpoint = find_cached(REPOSITORY) or download(REPOSITORY, lambda fraction: None)
        write_gguf(checkpoint, folder / "model.gguf")
        (folder / "Modelfile").write_text(MODELFILE)
        sys.exit(0 if all(asyncio.run(run_checks(folder))) else 1)


if __name__ == "__main__":
    main()
