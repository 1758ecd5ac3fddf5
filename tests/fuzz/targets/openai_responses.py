import contextlib

from providers.openai_responses import items, output, translator, wire
from tests.fuzz import mutations, replies
from tests.providers import responses_streams

WORDS = [*mutations.words_in(items, output, translator, wire), *translator.READERS]


def target():
    return contextlib.nullcontext(_check)


def _check(dice):
    payloads = responses_streams.random_stream(dice)
    if dice.one_in(6):
        payloads = [payloads[-1]["response"]]
    replies.check(translator.ResponsesTranslator, payloads, dice, WORDS)
