"""A model that has exactly one answer to each question, and an unreliable way of giving it."""

import asyncio
import random
import re
from collections import Counter

from benchmarks.provider import Call

LETTERS = "abcdefghijklmnopqrstuvwxyzéßж語🙂"
SECONDS_PER_TOKEN = 0.04
DROP_CHANCE = 0.12
REPEAT_CHANCE = 0.6


def question(number: int) -> str:
    return f"Question {number}?"


def answer(number: int) -> str:
    """No word occurs twice, so a lost or doubled one shows, and no overlap at a seam is chance."""
    dice = random.Random(number)
    words = ("".join(dice.sample(LETTERS, dice.randint(2, 6))) for _ in range(dice.randint(10, 80)))
    return " ".join(f"{word}{index}" for index, word in enumerate(words))


class Model:
    def __init__(self, seed: int) -> None:
        self.faults: Counter[str] = Counter()
        self._seed = seed
        self._calls: Counter[int] = Counter()

    async def __call__(self, call: Call) -> None:
        number, said = _read_prompt(call.messages)
        self._calls[number] += 1
        dice = random.Random(f"{self._seed} {number} {self._calls[number]}")
        rest = answer(number)[len(said) :]
        tokens = _tokens(self._repeat(said, rest, dice) + rest, dice)
        drop_at = dice.randint(0, len(tokens)) if dice.random() < DROP_CHANCE else None
        call.respond()
        for token in tokens[:drop_at]:
            await asyncio.sleep(SECONDS_PER_TOKEN)
            call.say(token)
        if drop_at is None:
            call.finish()
        else:
            self.faults["provider drops the connection"] += 1
            call.write(dice.choice([b"", b'data: {"choices": [{"del']))

    def _repeat(self, said: str, rest: str, dice: random.Random) -> str:
        """A real model does not begin a message in the middle of a word."""
        is_inside_a_word = bool(said[-1:].strip() and rest[:1].strip())
        if not said or (dice.random() >= REPEAT_CHANCE and not is_inside_a_word):
            return ""
        self.faults["provider repeats its last words"] += 1
        return "".join(re.findall(r"\S+\s*", said)[-dice.randint(2, 6) :])


def _read_prompt(messages: list[dict[str, str]]) -> tuple[int, str]:
    """The last question's number, and how much of its answer the prompt already holds."""
    said = ""
    for message in reversed(messages):
        if message["role"] == "assistant":
            said = message["content"]
        elif numbers := re.findall(r"Question (\d+)\?", message["content"]):
            return int(numbers[-1]), said
    raise ValueError("The prompt holds no question.")


def _tokens(text: str, dice: random.Random) -> list[str]:
    """Cut without regard for words, so that a seam can fall anywhere."""
    tokens = []
    while text:
        size = dice.randint(1, 9)
        tokens.append(text[:size])
        text = text[size:]
    return tokens
