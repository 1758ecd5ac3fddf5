import pytest

from providers.base import Options
from providers.openai_chat.provider_state import keep
from providers.openai_chat.request import body_of
from providers.prompt import Image, PromptMessage, Reasoning, Request, Tool, ToolCall


def messages(*prompt):
    return body_of(Request(prompt), "m", Options())["messages"]


def test_options_and_tools_are_sent_even_when_they_are_zero():
    options = Options(temperature=0, reasoning_effort="low", max_output_tokens=9)

    body = body_of(Request((), tools=(Tool("f", "Does it.", {"type": "object"}),)), "m", options)

    assert (body["temperature"], body["reasoning_effort"], body["max_tokens"]) == (0, "low", 9)
    function = {"name": "f", "description": "Does it.", "parameters": {"type": "object"}}
    assert body["tools"] == [{"type": "function", "function": function}]


def test_openai_itself_is_told_to_store_nothing_and_gets_the_new_name_of_the_limit():
    body = body_of(Request(()), "m", Options(base_url="https://api.openai.com/v1", max_output_tokens=9))

    assert (body["store"], body["max_completion_tokens"], "max_tokens" in body) == (False, 9, False)


def test_an_empty_message_is_left_out():
    stopped = PromptMessage("assistant", " \n", reasoning=(Reasoning("Hm"),))

    sent = messages(PromptMessage("system", ""), PromptMessage("user", "A"), stopped)

    assert sent == [{"role": "user", "content": "A"}]


def test_images_go_inline_and_need_no_text():
    images = (Image("image/png", b"png"),)
    inline = {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}}

    assert messages(PromptMessage("user", " ", images))[0]["content"] == [inline]
    assert messages(PromptMessage("user", "See", images))[0]["content"] == [
        {"type": "text", "text": "See"},
        inline,
    ]


def test_every_call_is_followed_by_a_result_under_an_id_of_its_own():
    same_id = keep("m", id="x")
    calls = (
        ToolCall("1", "f", {"a": "é"}, "", metadata=same_id),
        ToolCall("2", "f", {}, "No", True, same_id),
    )

    step, *results, answer = messages(
        PromptMessage("assistant", "Wait", tool_calls=calls), PromptMessage("assistant", "Done")
    )

    assert [(call["id"], call["function"]["arguments"]) for call in step["tool_calls"]] == [
        ("x", '{"a": "é"}'),
        ("call00001", "{}"),
    ]
    assert results == [
        {"role": "tool", "tool_call_id": "x", "content": "(no output)"},
        {"role": "tool", "tool_call_id": "call00001", "content": "Error: No"},
    ]
    assert (step["content"], answer["content"]) == ("Wait", "Done")


def thinking(text, field="reasoning_content"):
    return (Reasoning(text, keep("m", field=field)),)


def test_a_tool_turns_reasoning_goes_back_on_every_assistant_message():
    sent = messages(
        PromptMessage("assistant", "By another model"),
        PromptMessage("user", "Look it up"),
        PromptMessage(
            "assistant", "", reasoning=thinking("Search"), tool_calls=(ToolCall("1", "f", {}, "7"),)
        ),
        PromptMessage("assistant", "Seven", reasoning=thinking("Found")),
    )

    assert [message.get("reasoning_content") for message in sent] == [" ", None, "Search", None, "Found"]


@pytest.mark.parametrize(
    ("field", "tools", "extra"),
    [
        ("reasoning_content", (Tool("f", "", {}),), {"reasoning_content": "Hm"}),
        ("reasoning_content", (), {}),
        ("reasoning", (Tool("f", "", {}),), {}),
    ],
)
def test_an_answers_reasoning_goes_back_only_in_deepseeks_field_and_with_tools(field, tools, extra):
    request = Request((PromptMessage("assistant", "Hi", reasoning=thinking("Hm", field)),), tools=tools)

    assert body_of(request, "m", Options())["messages"] == [{"role": "assistant", "content": "Hi", **extra}]
