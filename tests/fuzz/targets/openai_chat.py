"""Its responses are in the dialects of many servers."""

import contextlib
import json
from functools import partial

from providers.openai_chat import chunks, thoughts, translator
from providers.think_tags import TAGS
from tests.fuzz import mutations, replies
from tests.providers.typed_streams import cut, words

WORDS = [*mutations.words_in(chunks, thoughts, translator), *TAGS, *TAGS.values()]
USAGE = {
    "prompt_tokens": 7,
    "completion_tokens": 3,
    "total_tokens": 12,
    "prompt_tokens_details": {"cached_tokens": 4},
}
PAGE = "https://example.org/"


def target():
    return contextlib.nullcontext(_check)


def _check(dice):
    options = {"starts_in_reasoning": dice.one_in(5), "has_tools": not dice.one_in(3)}
    deltas = [*_thought(dice), *_answer(dice), *_calls(dice)]
    reason = dice.choice(["stop", "tool_calls", "length", "content_filter", "novelty"])
    if dice.one_in(8):
        choice = {"message": deltas[0], "finish_reason": reason}
        payloads = [{"object": "chat.completion", "choices": [choice], "usage": USAGE}]
    else:
        choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": reason}]
        payloads = [*({"choices": [choice]} for choice in choices), {"usage": USAGE, "citations": [PAGE]}]
    replies.check(partial(translator.ChatTranslator, "m", **options), payloads, dice, WORDS)


def _thought(dice):
    pieces = cut(words(dice), dice)
    details = [{"type": "reasoning.text", "index": 0, "text": piece, "signature": "s"} for piece in pieces]
    return dice.choice(
        [
            [],
            [{"reasoning_content": piece} for piece in pieces],
            [{"reasoning": each["text"], "reasoning_details": [each]} for each in details],
            [{"reasoning_details": [{"type": "reasoning.encrypted", "data": "sealed"}]}],
            [{"content": [{"thinking": [{"text": piece}]}, {"text": ""}]} for piece in pieces],
            [{"content": piece} for piece in cut(f"\n<think>{words(dice)}</think>", dice)],
        ]
    )


def _answer(dice):
    field = dice.choice(["content"] * 5 + ["refusal"])
    source = {"annotations": [{"url_citation": {"url": PAGE, "title": words(dice)}}]}
    return [{field: piece} for piece in cut(words(dice), dice)] + [source] * dice.randrange(2)


def _calls(dice):
    for number in range(dice.choice([0, 1, 3])):
        index = dice.choice([{"index": number}, {"index": 0}, {}])
        head = index | {"id": f"id{number}", "extra_content": {"google": {"thought_signature": "s"}}}
        arguments = {"for": [words(dice), {}]}
        if dice.one_in(4):
            yield {"tool_calls": [head | {"function": {"name": "search", "arguments": arguments}}]}
            continue
        yield {"tool_calls": [head | {"function": {"name": "search", "arguments": ""}}]}
        for piece in cut(json.dumps(arguments), dice):
            yield {"tool_calls": [index | {"function": {"arguments": piece}}]}
