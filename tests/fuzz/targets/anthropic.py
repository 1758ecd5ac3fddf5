import contextlib
from functools import partial

from providers.anthropic import blocks, translator, wire
from tests.fuzz import mutations, replies
from tests.providers import anthropic_streams

WORDS = mutations.words_in(blocks, translator, wire)


def target():
    return contextlib.nullcontext(_check)


def _check(dice):
    content = anthropic_streams.random_content(dice)
    reason = dice.choice([*translator.FINISH_REASONS, "pause_turn"])
    if dice.one_in(6):
        payloads = [anthropic_streams.message(content, reason)]
    else:
        payloads = anthropic_streams.random_stream(content, reason, dice)
    prefill = dice.choice(["", "", "It is ", "It is\n\n"])
    replies.check(partial(translator.MessagesTranslator, prefill), payloads, dice, WORDS)
