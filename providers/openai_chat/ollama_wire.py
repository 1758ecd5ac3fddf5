"""Between Chat Completions and Ollama's own /api/chat, without any I/O."""

import json
from typing import Any

from msgspec import Struct

from providers.base import Json, Unsupported
from providers.controls import SAMPLING_RANGES
from providers.decoding import decode
from providers.openai_chat.chunks import CallPiece, Choice, Chunk, Delta
from providers.openai_chat.translator import ChatTranslator

THINK: dict[str, bool | str] = {"none": False, "minimal": "low"}  # the other efforts have the same names


def native_body(body: Json) -> Json:
    """The same request as `body`, in which no part of the prompt may be dropped."""
    options = {name: body.get(name) for name in (*SAMPLING_RANGES, "stop")}
    options["num_predict"] = body.get("max_tokens")
    effort = body.get("reasoning_effort", "")
    native = {
        "model": body["model"],
        "messages": _messages(body["messages"]),
        "tools": _tools(body),
        "format": _format(body),
        "think": THINK.get(effort, effort or None),
        "options": _given(options),
        "truncate": False,  # refuse a prompt that does not fit
        "shift": False,  # end an answer that fills the context, rather than drop the prompt to make room
    }
    return _given(native)


def _tools(body: Json) -> list[Json] | None:
    """Ollama has no tool choice. Tools can be withheld from the model, but no call can be forced."""
    choice = body.get("tool_choice", "auto")
    if choice not in ("auto", "none"):
        raise Unsupported("tool_choice", "that forces a call")
    return body.get("tools") if choice == "auto" else None


def _format(body: Json) -> Json | str | None:
    if "response_format" not in body:
        return None
    described = body["response_format"].get("json_schema")
    return described["schema"] if described else "json"


def _messages(messages: list[Json]) -> list[Json]:
    calls = (call for message in messages for call in message.get("tool_calls", ()))
    tool_names = {call["id"]: call["function"]["name"] for call in calls}
    return [_message(message, tool_names) for message in messages]


def _message(message: Json, tool_names: dict[str, str]) -> Json:
    content = message["content"] or ""
    pieces: list[Json] = content if isinstance(content, list) else [{"text": content}]
    data_urls = [piece["image_url"]["url"] for piece in pieces if "image_url" in piece]
    native = {
        "role": message["role"],
        "content": "\n\n".join(piece["text"] for piece in pieces if "text" in piece),
        "images": [url.partition(",")[2] for url in data_urls] or None,
        "thinking": message.get("reasoning"),
        "tool_calls": [_call(call) for call in message.get("tool_calls", ())] or None,
        "tool_call_id": message.get("tool_call_id"),
        "tool_name": tool_names.get(message.get("tool_call_id", "")),
    }
    return _given(native)


def _call(call: Json) -> Json:
    function = call["function"]
    return {"id": call["id"], "function": function | {"arguments": json.loads(function["arguments"])}}


def _given(values: Json) -> Json:
    return {name: value for name, value in values.items() if value is not None}


class Message(Struct, frozen=True):
    content: str | None = None
    thinking: str | None = None
    tool_calls: list[CallPiece] | None = None


class Line(Struct):
    message: Message = Message()
    done: bool = False
    done_reason: str | None = None
    prompt_eval_count: Any = None
    eval_count: Any = 0
    error: Any = None


class OllamaTranslator(ChatTranslator):
    def _parse(self, payload: bytes) -> Chunk:
        line = decode(payload, Line)
        self.done = line.done
        message = line.message
        delta = Delta(content=message.content, reasoning=message.thinking, tool_calls=message.tool_calls)
        usage = {"prompt_tokens": line.prompt_eval_count, "completion_tokens": line.eval_count}
        return Chunk(choices=[Choice(delta, finish_reason=line.done_reason)], usage=usage, error=line.error)
