"""Cuts a real model's answers, has it go on, and counts bad seams: python -m benchmarks.continuations

Needs llama-server and llama-quantize on the PATH.
Exits with 1 if a word is glued or lost, or a code fence is broken.
"""

import argparse
import asyncio
import itertools
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import msgspec

from assistant.turn.continuation import OverlapTrimmer, continuing
from benchmarks.llama_cpp.model import write_gguf
from benchmarks.llama_cpp.server import Server, asking, serving
from providers.events import TextDelta
from providers.local.download import download, find_cached
from providers.prompt import Request

REPOSITORY = "HuggingFaceTB/SmolLM2-360M-Instruct"
QUESTIONS = (
    "Why is the sky blue?",
    "Write a story about a lighthouse keeper.",
    "Write a Python function that checks whether a number is prime.",
    "Write a bash script that counts the lines of each file in a folder.",
    "Give me a numbered list of steps for making tea.",
    "Make a Markdown table of the planets with their diameters in kilometres.",
    "When was the Eiffel Tower built, how tall is it, and what did it cost?",
    "请用中文介绍一下北京。",
)
CUTS, ANSWER_TOKENS, CONTINUATION_TOKENS = 5, 60, 90
DOUBLED_WORDS = 4
REMARK = re.compile(r".*(?:interruption|cut off).*")
WORD = re.compile(r"[A-Za-z0-9]+|[^\W_]")


@dataclass(frozen=True)
class Seam:
    said: str
    unsaid: str  # how the answer would have gone on
    deltas: list[str]

    def added(self) -> str:
        trimmer = OverlapTrimmer(self.said)
        return "".join(map(trimmer.feed, self.deltas)) + trimmer.close()


async def deltas_of(server: Server, request: Request, limit: int) -> list[str]:
    return [
        event.text async for event in server.adapter(limit).stream(request) if isinstance(event, TextDelta)
    ]


async def record(model: Path, seed: int) -> list[Seam]:
    seams, dice = [], random.Random(seed)
    async with serving(model) as server:
        for question in map(asking, QUESTIONS):
            tokens = await deltas_of(server, question, ANSWER_TOKENS)
            for cut in sorted(dice.sample(range(3, len(tokens)), CUTS)):
                said = "".join(tokens[:cut])
                request = continuing(question.messages, said, by_prefill=False)
                deltas = await deltas_of(server, request, CONTINUATION_TOKENS)
                seams.append(Seam(said, "".join(tokens[cut:]), deltas))
    return seams


def record_with_smollm(seed: int) -> list[Seam]:
    with tempfile.TemporaryDirectory() as folder:
        whole, small = Path(folder, "whole.gguf"), Path(folder, "small.gguf")
        write_gguf(find_cached(REPOSITORY) or download(REPOSITORY, lambda fraction: None), whole)
        subprocess.run(["llama-quantize", whole, small, "Q8_0", "1"], check=True, capture_output=True)
        return asyncio.run(record(small, seed))


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())


def runs_of(words: list[str]) -> set[tuple[str, ...]]:
    return {tuple(words[start : start + DOUBLED_WORDS]) for start in range(len(words) - DOUBLED_WORDS + 1)}


def faults_of(seam: Seam) -> list[str]:
    """Judged by what the model wrote in its two calls, and with none of the trimmer's code."""
    added, new = seam.added(), "".join(seam.deltas)
    whole = words_of(seam.said + added)
    written = {*words_of(seam.said + seam.unsaid), *words_of(seam.said), *words_of(new)}
    fences = re.findall(r"^(.*)```(\w*)", seam.said + added, re.MULTILINE)
    is_inside = itertools.cycle((False, True))
    checks = {
        "glued": set(whole) - written or re.fullmatch(r"[a-z][.,:!?][A-Z]", seam.said[-2:] + added[:1]),
        "doubled": runs_of(words_of(added)[: 2 * DOUBLED_WORDS]) & runs_of(words_of(seam.said)),
        "broken fence": any(
            before.strip() or (label and inside)
            for (before, label), inside in zip(fences, is_inside, strict=False)
        ),
        "remark": REMARK.search(added),
        "stopped": not added.strip() and len(seam.deltas) < CONTINUATION_TOKENS,  # it only repeated itself
        "lost": set(words_of(REMARK.sub("", new))) - set(whole) - set(words_of(added)),
    }
    return [name for name, found in checks.items() if found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--recording", type=Path, help="a file to replay, or to record to if it does not exist"
    )
    parser.add_argument("--seed", type=int, default=0, help="decides where the answers are cut")
    options = parser.parse_args()
    if options.recording and options.recording.exists():
        seams = msgspec.json.decode(options.recording.read_bytes(), type=list[Seam])
    else:
        seams = record_with_smollm(options.seed)
        if options.recording:
            options.recording.write_bytes(msgspec.json.encode(seams))
    counts: Counter[str] = Counter()
    for seam in seams:
        faults = faults_of(seam) or ["clean"]
        counts.update(faults)
        print(f"{', '.join(faults):16} {seam.said[-40:]!r} + {seam.added()[:60]!r}")
    print(f"{len(seams)} seams:", ", ".join(f"{count} {name}" for name, count in counts.most_common()))
    sys.exit(1 if counts.keys() & {"glued", "lost", "broken fence"} else 0)


if __name__ == "__main__":
    main()
