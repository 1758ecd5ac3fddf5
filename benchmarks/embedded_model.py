"""Measures the embedded model: python -m benchmarks.embedded_model {speed,quantisation,sampling} [MODEL]"""

import argparse
import asyncio
import statistics
import tempfile
import time
from contextlib import aclosing
from pathlib import Path

import numpy as np
import psutil

from providers.events import Event, Finish, TextDelta, TokenCount
from providers.local.conversion import convert
from providers.local.generation import Model
from providers.local.installer import Installer
from providers.local.network import Context
from providers.local.provider import LocalProvider
from providers.local.quantisation import Quantisation
from providers.prompt import PromptMessage, Request
from tests.providers.local.reference import PASSAGE, agreement, divergence, reference_logits

CAPITAL = "What is the capital of France? Answer in one sentence."
STORY = "Write a long story about a lighthouse keeper."
OPEN_QUESTIONS = [
    STORY,
    "Write a poem about rain.",
    "List ten things to do in Rome.",
    "Explain how a bicycle works.",
    "Write the lyrics of a song about summer.",
    "Write a Python function that checks whether a number is prime.",
]


def asking(question: str) -> Request:
    return Request((PromptMessage("user", question),))


async def ignore_progress(label: str, fraction: float | None) -> None:
    pass


async def token_times(provider: LocalProvider, question: str, tokens: int) -> tuple[int, list[float]]:
    """The prompt's length, and when each token came."""
    started, times = time.perf_counter(), []
    async with aclosing(provider.stream(asking(question))) as events:
        async for event in events:
            if isinstance(event, TokenCount):
                prompt = event.input
                times.append(time.perf_counter() - started)
                if event.output >= tokens:
                    break
    return prompt, times


async def watch_loop(delays: list[float]) -> None:
    while True:
        started = time.perf_counter()
        await asyncio.sleep(0.005)
        delays.append(time.perf_counter() - started - 0.005)


async def time_to_stop(provider: LocalProvider, engine: psutil.Process) -> float:
    """From closing a reply in the middle of its prompt until the engine sleeps."""
    async with aclosing(provider.stream(asking(PASSAGE * 4))) as events:
        for _ in range(3):
            await anext(events)
        started = time.perf_counter()
    while engine.status() == psutil.STATUS_RUNNING:  # noqa: ASYNC110
        await asyncio.sleep(0.001)
    return time.perf_counter() - started


async def speed(model: str) -> None:
    provider, delays = LocalProvider(model), []
    watcher = asyncio.create_task(watch_loop(delays))
    started = time.perf_counter()
    await provider.prepare(ignore_progress)
    print(f"prepare: {time.perf_counter() - started:.1f} s")
    [engine] = psutil.Process().children()
    print(f"engine memory: {engine.memory_info().rss >> 20} MiB")

    runs = [(await token_times(provider, STORY, 100))[1] for _ in range(3)]
    print(f"first token: {statistics.median(times[0] for times in runs):.2f} s")
    rate = statistics.median((len(times) - 1) / (times[-1] - times[0]) for times in runs)
    print(f"one reply: {rate:.0f} tokens/s")

    together = await asyncio.gather(*(token_times(provider, STORY, 50) for _ in range(4)))
    rates = [f"{(len(times) - 1) / (times[-1] - times[0]):.0f}" for _, times in together]
    print(f"four replies: {', '.join(rates)} tokens/s")

    for copies in (4, 11):
        prompt, times = await token_times(provider, PASSAGE * copies, 1)
        print(f"reading {prompt} tokens: {times[0]:.1f} s")
    print(f"slowest of 10 stops: {max([await time_to_stop(provider, engine) for _ in range(10)]):.3f} s")
    print(f"engine memory afterwards: {engine.memory_info().rss >> 20} MiB")
    print(f"longest delay of the event loop: {max(delays):.3f} s")
    watcher.cancel()


def quantisation(model: str) -> None:
    installed = Installer(model, lambda progress: None).install()
    chat = [PromptMessage("user", "How do I bake bread?"), PromptMessage("assistant", PASSAGE)]
    tokens = Model.load(installed.checkpoint, installed.graph).template.encode(chat)
    expected = reference_logits(installed.checkpoint, tokens)
    for choice in (Quantisation(8, 32), Quantisation(8, 64), Quantisation(4, 32)):
        with tempfile.TemporaryDirectory() as folder:
            graph = Path(folder, "model.onnx")
            convert(installed.checkpoint, graph, choice, lambda fraction: None)
            context = Context(Model.load(installed.checkpoint, graph).network, len(tokens))
            started = time.process_time()
            actual = np.array([context.read([token]) for token in tokens])
            rate = len(tokens) / (time.process_time() - started)
        print(
            f"{choice}: KL {divergence(expected, actual):.4f}, same top token "
            f"{agreement(expected, actual):.1%} of {len(tokens)}, {rate:.0f} tokens per CPU second"
        )


async def answer(provider: LocalProvider, question: str) -> tuple[str, Event]:
    events = [event async for event in provider.stream(asking(question))]
    return "".join(event.text for event in events if isinstance(event, TextDelta)), events[-1]


def repeated_share(text: str) -> float:
    """The share of six-word runs that came before. A loop takes it towards 1."""
    words = text.split()
    runs = [tuple(words[start : start + 6]) for start in range(len(words) - 5)]
    return 1 - len(set(runs)) / len(runs) if runs else 0


async def sampling(model: str) -> None:
    provider = LocalProvider(model)
    capitals = [(await answer(provider, CAPITAL))[0] for _ in range(50)]
    print(f"Paris: {sum('Paris' in text for text in capitals)} of {len(capitals)}")
    answers = [await answer(provider, question) for question in OPEN_QUESTIONS]
    print(f"ended by themselves: {sum(last == Finish('stop') for _, last in answers)} of {len(answers)}")
    print("repeated runs:", ", ".join(f"{repeated_share(text):.0%}" for text, _ in answers))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "quantisation", "sampling"])
    parser.add_argument("model", nargs="?", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    arguments = parser.parse_args()
    if arguments.measure == "quantisation":
        quantisation(arguments.model)
    else:
        asyncio.run({"speed": speed, "sampling": sampling}[arguments.measure](arguments.model))


if __name__ == "__main__":
    main()
