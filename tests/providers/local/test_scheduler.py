from functools import partial

import pytest

from providers.events import Finish, TokenCount, Working
from providers.local.generation import Generation
from providers.local.network import Context
from providers.local.protocol import Cancel, Start
from providers.local.scheduler import CACHE_BUDGET, Scheduler
from tests.providers.local.asking import STORY, asking


@pytest.fixture
def outputs():
    return []


@pytest.fixture
def schedule(model, outputs):
    def schedule(*questions, budget=CACHE_BUDGET):
        scheduler = Scheduler(partial(Generation, model, max_output=3), outputs.append, budget)
        for reply, question in enumerate(questions):
            scheduler.submit(Start(reply, asking(question)))
        return scheduler

    return schedule


def drain(scheduler):
    while not scheduler.idle:
        scheduler.turn()


def replies_with(kind, outputs):
    return [output.reply for output in outputs if isinstance(output.event, kind)]


def test_replies_take_a_token_each_in_turn(schedule, outputs):
    drain(schedule(STORY, STORY, STORY))
    assert replies_with(TokenCount, outputs) == [0, 1, 2] * 4


def test_a_long_prompt_does_not_hold_up_a_short_one(schedule, outputs):
    drain(schedule("word " * 200, STORY))
    assert replies_with(Finish, outputs) == [1, 0]


def test_a_reply_over_the_budget_waits_and_hears_that_the_engine_works(schedule, outputs):
    drain(schedule(STORY, STORY, budget=1))
    first_finish = next(n for n, output in enumerate(outputs) if isinstance(output.event, Finish))
    assert {output.event for output in outputs[:first_finish] if output.reply == 1} == {Working()}
    assert replies_with(Finish, outputs) == [0, 1]


def test_a_cancelled_reply_gets_no_more_steps_whether_running_or_waiting(schedule, outputs):
    scheduler = schedule(STORY, STORY, STORY, budget=1)
    scheduler.turn()
    outputs.clear()
    scheduler.submit(Cancel(0))
    scheduler.submit(Cancel(1))
    drain(scheduler)
    assert {output.reply for output in outputs} == {2}


def test_a_cancellation_cuts_into_the_running_step(schedule, outputs, monkeypatch):
    scheduler, read = schedule(STORY), Context.read

    def cancel_then_read(context, tokens):
        scheduler.submit(Cancel(0))
        return read(context, tokens)

    monkeypatch.setattr(Context, "read", cancel_then_read)
    drain(scheduler)
    assert outputs == []


def test_a_failing_reply_hurts_no_other_and_is_not_quoted(schedule, outputs, monkeypatch, capsys):
    scheduler, private = schedule(STORY, STORY), "what the user wrote"

    def fail(context, tokens):
        raise RuntimeError(private)

    with monkeypatch.context() as patch:
        patch.setattr(Context, "read", fail)
        scheduler.turn()
    drain(scheduler)
    assert outputs[0].event.code == "model_failed"
    assert replies_with(Finish, outputs) == [1]
    assert private not in capsys.readouterr().err + outputs[0].event.message
