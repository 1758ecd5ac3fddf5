from dataclasses import replace
from itertools import chain

import numpy as np
import pytest

from providers.controls import Sampling
from providers.events import Finish, Omitted, TokenCount, Working
from providers.local import generation
from providers.local.generation import PROMPT_CHUNK, Generation
from providers.local.sampling import choose
from providers.local.stop_sequences import StopSequences
from providers.prompt import PromptMessage, Request
from tests.providers.local.asking import CAPITAL, STORY, asking, text_of


def run(model, request, max_output=12):
    return list(chain.from_iterable(Generation(model, request, max_output).steps()))


@pytest.mark.parametrize("ending", [" is", " is ", " is Pa", " is Paris"])
def test_a_prefill_is_continued_from_its_last_character(model, ending):
    prefill = f"The capital of France{ending}"
    answer = prefill + text_of(run(model, asking(CAPITAL, prefill), max_output=4))
    assert answer.startswith("The capital of France is Paris")
    assert answer.count("Paris") == 1


@pytest.mark.parametrize("prefill", ["", "🦊", "é"])
def test_a_character_made_of_several_tokens_comes_whole(model, monkeypatch, prefill):
    wanted = "🦊 犬 🦊"
    reopened = model.vocabulary.encode(prefill) if prefill == "é" else []
    tokens = iter([*reopened, *model.vocabulary.encode(wanted), model.vocabulary.special["<|im_end|>"]])
    monkeypatch.setattr(generation, "choose", lambda *arguments: next(tokens))
    assert text_of(run(model, asking("Hi", prefill), max_output=30)) == wanted


def test_a_reply_ends_at_its_output_limit(model):
    *_, count, finish = run(model, asking(STORY), max_output=5)
    assert (count.output, finish) == (5, Finish("length"))


def test_a_prefill_that_fills_the_context_ends_the_reply(model):
    count, finish = run(model, asking(STORY, "word " * 2**18))
    assert (count.output, finish) == (0, Finish("length"))


def test_a_long_prompt_is_read_in_steps(model):
    steps = list(Generation(model, asking("word " * 100), max_output=1).steps())
    count = steps[-1][0]
    assert isinstance(count, TokenCount)
    assert steps.count([Working()]) >= count.input // PROMPT_CHUNK > 1


def test_dropped_messages_are_reported_first(model):
    old = (PromptMessage("user", "word " * 4000), PromptMessage("assistant", "I see."))
    events = run(model, Request((*old, PromptMessage("user", CAPITAL))))
    assert events[0] == Omitted(2)
    assert "Paris" in text_of(events)


def test_unlikely_tokens_are_never_chosen():
    logits, random = np.log(np.array([0.5, 0.45, 0.05], np.float32)), np.random.default_rng(0)
    assert {choose(logits, [], random) for _ in range(500)} == {0, 1}


def test_a_loop_is_broken_however_sure_the_model_is():
    written, random = [], np.random.default_rng(0)
    while len(written) < 30:
        written.append(choose(20 * np.eye(4, dtype=np.float32)[len(written) % 3], written, random))
    assert written[:9] == [0, 1, 2] * 3
    assert written != [0, 1, 2] * 10


@pytest.mark.parametrize(
    ("sampling", "written", "chosen"),
    [
        ({}, [], {0, 1, 2}),
        ({"temperature": 0}, [], {1}),
        ({"temperature": 0.01}, [], {1}),
        ({"top_k": 2}, [], {1, 2}),
        ({"temperature": 1, "top_p": 0.7}, [], {1, 2}),
        ({"top_p": 0}, [], {1}),
        ({"top_p": 1}, [], {0, 1, 2}),
        ({"temperature": 0, "presence_penalty": 1}, [1], {2}),
        ({"temperature": 0, "presence_penalty": 0.3}, [1, 1], {1}),
        ({"temperature": 0, "frequency_penalty": 0.3}, [1, 1], {2}),
    ],
)
def test_a_request_steers_the_sampling(sampling, written, chosen):
    logits, random = np.log(np.array([0.2, 0.5, 0.3], np.float32)), np.random.default_rng(0)
    assert {choose(logits, written, random, Sampling(**sampling)) for _ in range(200)} == chosen


def test_a_seed_repeats_an_answer(model):
    requests = [replace(asking(STORY), sampling=Sampling(seed=seed, temperature=2)) for seed in (-1, -1, 2)]
    first, again, other = (text_of(run(model, request)) for request in requests)
    assert first == again != other


@pytest.mark.parametrize(
    ("pieces", "shown", "held"),
    [
        (["a", "b"], ["a", "b"], ""),
        (["aE", "N", "Db"], ["a", "", ""], ""),
        (["aE", "Nd"], ["a", "ENd"], ""),
        (["EE", "ND"], ["E", ""], ""),
        (["a\n\nbEND"], ["a"], ""),
        (["aEN"], ["a"], "EN"),
    ],
)
def test_no_part_of_a_stop_sequence_is_shown(pieces, shown, held):
    stop = StopSequences(("END", "\n\n"))
    assert ([stop.feed(piece) for piece in pieces], stop.held) == (shown, held)


@pytest.mark.parametrize(("stop", "text"), [("o, t", "One, tw"), ("three!", "One, two, three")])
def test_a_reply_ends_before_a_stop_sequence_and_loses_nothing_else(model, monkeypatch, stop, text):
    tokens = iter([*model.vocabulary.encode("One, two, three"), model.vocabulary.special["<|im_end|>"]])
    monkeypatch.setattr(generation, "choose", lambda *arguments: next(tokens))
    events = run(model, replace(asking("Count"), stop=(stop,)))
    assert (text_of(events), events[-1]) == (text, Finish("stop"))
