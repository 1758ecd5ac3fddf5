"""The body of a request."""

import base64
import itertools
import json
from collections.abc import Collection, Iterable, Iterator
from urllib.parse import urlsplit

from providers.base import Json, Options, Unsupported
from providers.controls import JsonFormat, NamedTool, ToolChoice
from providers.openai_chat.message_fallbacks import with_results_acknowledged, without_tools
from providers.openai_chat.provider_state import kept_for
from providers.openai_chat.reasoning_fields import reasoning_fields, with_reasoning_content, without_reasoning
from providers.prompt import Image, PromptMessage, Request, Tool, ToolCall

OPENAI_HOST = "api.openai.com"
NO_OUTPUT = "(no output)"


def body_of(request: Request, model: str, options: Options) -> Json:
    is_openai = urlsplit(options.base_url).hostname == OPENAI_HOST
    body = {
        "model": model,
        "messages": _history(request, model),
        "stream": True,
        "stream_options": {"include_usage": True},
        "tools": [_tool(tool) for tool in request.tools] or None,
        "tool_choice": _tool_choice(request.tool_choice) if request.tools else None,
        "response_format": request.response_format and _response_format(request.response_format),
        "stop": list(request.stop) or None,
        "temperature": options.temperature,
        **request.sampling.given,
        "reasoning_effort": options.reasoning_effort,
        # The old name, since a server that does not know the new one may just ignore the limit.
        "max_completion_tokens" if is_openai else "max_tokens": options.max_output_tokens,
        "store": False if is_openai else None,  # there, an account's own setting may log every call
    }
    return {name: value for name, value in body.items() if value is not None}


def reworded(body: Json, rejected: Collection[str]) -> Json:
    """The same request without what the server objects to. Only the loss of tools can change the answer."""
    body = dict(body)
    if "stream_options" in rejected or "include_usage" in rejected:
        body.pop("stream_options", None)
    if "max_completion_tokens" in rejected and "max_tokens" in body:
        body["max_completion_tokens"] = body.pop("max_tokens")
    if "tools" in rejected:
        if body.pop("tool_choice", "none") != "none":
            raise Unsupported("tool_choice", "because it takes no tools")
        body.pop("tools", None)
        body["messages"] = without_tools(body["messages"])
    if "role" in rejected:
        body["messages"] = list(with_results_acknowledged(body["messages"]))
    if "missing reasoning" in rejected:
        body["messages"] = with_reasoning_content(body["messages"])
    elif "reasoning_content" in rejected or "reasoning" in rejected:
        body["messages"] = without_reasoning(body["messages"])
    return body


def _tool_choice(choice: ToolChoice | None) -> Json | str | None:
    if isinstance(choice, NamedTool):
        return {"type": "function", "function": {"name": choice.name}}
    return choice


def _response_format(wanted: JsonFormat) -> Json:
    if wanted.schema is None:
        return {"type": "json_object"}
    described = {"name": wanted.name, "schema": wanted.schema, "strict": wanted.strict}
    return {"type": "json_schema", "json_schema": described}


def _history(request: Request, model: str) -> list[Json]:
    """Where tools are in play, a model that sends `reasoning_content` gets it back on all of its messages."""
    uses_tools = bool(request.tools) or any(message.tool_calls for message in request.messages)
    messages = list(_messages(request.messages, model, uses_tools=uses_tools))
    if any("reasoning_content" in message for message in messages):
        return with_reasoning_content(messages)
    return messages


def _messages(messages: Iterable[PromptMessage], model: str, *, uses_tools: bool) -> Iterator[Json]:
    taken: set[str] = set()
    for message in messages:
        if message.tool_calls:
            yield from _step(message, model, taken)
        elif message.text.strip() or message.images:
            sent = {"role": message.role, "content": _content(message)}
            if uses_tools and (
                thought := reasoning_fields(message.reasoning, model).get("reasoning_content")
            ):
                sent["reasoning_content"] = thought
            yield sent


def _content(message: PromptMessage) -> str | list[Json]:
    if not message.images:
        return message.text
    text = [{"type": "text", "text": message.text}] if message.text.strip() else []
    return [*text, *map(_image, message.images)]


def _image(image: Image) -> Json:
    url = f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _step(message: PromptMessage, model: str, taken: set[str]) -> Iterator[Json]:
    calls = [_call(call, kept_for(model, call.metadata), taken) for call in message.tool_calls]
    thoughts = reasoning_fields(message.reasoning, model)
    text = message.text if message.text.strip() else None
    yield {"role": "assistant", "content": text, "tool_calls": calls, **thoughts}
    for sent, call in zip(calls, message.tool_calls, strict=True):
        result = call.result if call.result.strip() else NO_OUTPUT
        yield {
            "role": "tool",
            "tool_call_id": sent["id"],
            "content": f"Error: {result}" if call.failed else result,
        }


def _call(call: ToolCall, kept: Json, taken: set[str]) -> Json:
    """Has the server's own id where it can, since a signed thought may refer to that."""
    spare = (f"call{number:05}" for number in itertools.count(len(taken)))  # Mistral wants nine characters
    call_id = next(each for each in itertools.chain([kept.get("id")], spare) if each and each not in taken)
    taken.add(call_id)
    function = {"name": call.name, "arguments": json.dumps(call.input, ensure_ascii=False)}
    signature = {"extra_content": kept["extra_content"]} if "extra_content" in kept else {}
    return {"id": call_id, "type": "function", "function": function, **signature}


def _tool(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}
