import contextlib
from functools import partial

from assistant.providers.anthropic import blocks, translator, wire
from tests.assistant.providers import anthropic_streams
from tests.fuzz import mutations, replies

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
