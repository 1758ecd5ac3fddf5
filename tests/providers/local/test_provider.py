import asyncio
import os
import subprocess
import sys
from contextlib import aclosing

import psutil
import pytest

from providers.base import ProviderError
from providers.events import Finish, TextDelta
from providers.local.provider import LocalProvider
from tests.providers.local.asking import CAPITAL, MODEL, STORY, asking, text_of


async def answer(request):
    return [event async for event in LocalProvider(MODEL).stream(request)]


async def first_text(events):
    async for event in events:
        if isinstance(event, TextDelta):
            return event.text
    return None


def test_importing_the_provider_needs_no_model_packages_and_no_settings():
    script = "import sys, providers.local.provider; print(*sys.modules)"
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    modules = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).split()
    assert not {"onnxruntime", "onnx", "numpy", "tokenizers", "jinja2", "huggingface_hub"} & set(modules)


@pytest.mark.parametrize("name", ["someone/tiny", "/srv/models/tiny", "models/tiny/"])
def test_the_label_is_the_last_part_of_the_name(name):
    assert LocalProvider(name).label == "tiny"


async def test_it_answers_a_question_and_counts_the_tokens(model):
    request = asking(CAPITAL)
    *events, count, finish = await answer(request)
    assert "Paris" in text_of(events)
    assert count.input == len(model.template.encode(request.messages))
    assert count.output == sum(isinstance(event, TextDelta) for event in events)
    assert finish == Finish("stop")


async def test_a_loaded_model_shows_no_progress():
    async def ignore(label, fraction):
        pass

    async def refuse(label, fraction):
        pytest.fail(f"Showed {label}")

    await LocalProvider(MODEL).prepare(ignore)
    await LocalProvider(MODEL).prepare(refuse)


async def test_a_message_that_cannot_fit_is_refused():
    with pytest.raises(ProviderError) as refusal:
        await answer(asking("x" * 2**20))
    assert refusal.value.code == "context_too_long"


async def test_replies_at_the_same_time_get_their_own_answers():
    france, japan = await asyncio.gather(
        answer(asking(CAPITAL)), answer(asking("What is the capital of Japan?"))
    )
    assert "Paris" in text_of(france)
    assert "Tokyo" in text_of(japan)


async def test_closed_replies_give_up_their_place():
    # Together these are over the memory budget, and would take minutes to read.
    for _ in range(12):
        async with aclosing(LocalProvider(MODEL).stream(asking("word " * 3000))) as events:
            await anext(events)
    events = await answer(asking(CAPITAL))
    assert "Paris" in text_of(events)
    assert [isinstance(event, TextDelta) for event in events].index(True) <= 2


async def test_a_dead_engine_fails_its_reply_and_the_next_gets_a_new_one(installed):
    async with aclosing(LocalProvider(MODEL).stream(asking(STORY))) as events:
        await first_text(events)
        [engine] = [child for child in psutil.Process().children() if is_engine(child, installed)]
        engine.kill()
        with pytest.raises(ProviderError) as failure:
            [event async for event in events]
    assert failure.value.code == "model_crashed"
    assert "Paris" in text_of(await answer(asking(CAPITAL)))


def is_engine(process, installed):
    return process.status() != psutil.STATUS_ZOMBIE and str(installed.graph) in process.cmdline()
