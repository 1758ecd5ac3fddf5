from dataclasses import replace

import pytest

from assistant.catalog.available import from_row
from assistant.metering.prompt_tokens import most_tokens, remember
from providers.prompt import Image, PromptMessage, Reasoning, Request, Tool, ToolCall
from tests.assistant.chat_models import add_model

TEXT = "qzxj\N{GOTHIC LETTER AHSA}\N{GOTHIC LETTER FAIHU}" * 1000  # 12,000 bytes, which may each be a token
PROSE = Request((PromptMessage("user", "Some plain words " * 1000),))


@pytest.fixture
def model(db):
    return from_row(add_model())


def step(**fields):
    return Request((PromptMessage("assistant", "", **fields),))


@pytest.mark.parametrize(
    "prompt",
    [
        Request((PromptMessage("user", TEXT),)),
        Request((), prefill=TEXT),
        Request((), tools=(Tool("t", "", {"description": TEXT}),)),
        step(reasoning=(Reasoning("", {"openai": {"reasoningEncryptedContent": TEXT}}),)),
        step(tool_calls=(ToolCall("c", "t", {"a": TEXT}, ""),)),
        step(tool_calls=(ToolCall("c", "t", {}, TEXT),)),
    ],
)
def test_each_byte_may_be_a_token_wherever_it_stands(model, prompt):
    assert 12_000 < most_tokens(model, prompt) < 13_000


@pytest.mark.parametrize(("name", "vendors_most"), [("claude-opus", 4784), ("openai/gpt-4o-mini", 48_169)])
def test_an_image_counts_as_the_largest_that_is_sent(db, name, vendors_most):
    tokens = most_tokens(from_row(add_model(name)), step(images=(Image("image/png", b""),)))

    assert vendors_most < tokens < 1.3 * vendors_most


def test_a_count_stands_for_the_same_start_with_the_same_model_only(model):
    remember(model, PROSE, 3010)
    longer = Request((*PROSE.messages, PromptMessage("assistant", "x" * 500)))

    assert 3510 < most_tokens(model, longer) < 3600
    assert most_tokens(from_row(add_model("other")), longer) > 17_500
    assert most_tokens(model, replace(longer, tools=(Tool("t", "", {}),))) > 17_500
    assert most_tokens(model, Request(longer.messages[::-1])) > 17_500


def test_a_count_that_leaves_out_what_was_cached_is_not_relied_on(model):
    remember(model, PROSE, 40)

    assert most_tokens(model, PROSE) > 17_000
