"""Streams of the Responses API, made from the output that they add up to."""

import json

from tests.providers.typed_streams import cut, words

USAGE = {"input_tokens": 11, "input_tokens_details": {"cached_tokens": 4}, "output_tokens": 5}
TEXT_EVENTS = {
    "output_text": "output_text",
    "refusal": "refusal",
    "summary_text": "reasoning_summary_text",
    "reasoning_text": "reasoning_text",
}


def said(text, *annotations):
    return {"type": "output_text", "text": text, "annotations": list(annotations)}


def message(*content, id="msg_1"):
    return {"type": "message", "id": id, "role": "assistant", "status": "completed", "content": list(content)}


def thought(*summary, id="rs_1", **fields):
    parts = [{"type": "summary_text", "text": text} for text in summary]
    return {"type": "reasoning", "id": id, "summary": parts} | fields


def call(arguments, name="search", id="fc_1"):
    return {"type": "function_call", "id": id, "call_id": f"call_{id}", "name": name, "arguments": arguments}


def response(output, status="completed", **fields):
    return {"id": "resp_1", "object": "response", "status": status, "output": output, "usage": USAGE} | fields


def event(name, **fields):
    return {"type": f"response.{name}"} | fields


def stream(output, status="completed", pieces=lambda text: [text], **fields):
    return [
        event("created", response=response([], "in_progress", usage=None)),
        *(each for index, item in enumerate(output) for each in _item(index, item, pieces)),
        event(status, response=response(output, status, **fields)),
    ]


def _item(index, item, pieces):
    where = {"output_index": index, "item_id": item["id"]}
    blanks = {"content": [], "summary": [], "arguments": "", "encrypted_content": "partial"}
    yield event("output_item.added", output_index=index, item={k: blanks.get(k, v) for k, v in item.items()})
    for number, part in enumerate(item.get("summary", ())):
        yield from _part("reasoning_summary_part", part, where | {"summary_index": number}, pieces)
    for number, part in enumerate(item.get("content", ())):
        yield from _part("content_part", part, where | {"content_index": number}, pieces)
    if "arguments" in item:
        yield from _text("function_call_arguments", "arguments", item["arguments"], where, pieces)
    yield event("output_item.done", output_index=index, item=item)


def _part(name, part, where, pieces):
    key = "refusal" if "refusal" in part else "text"
    yield event(f"{name}.added", part={"type": part["type"], key: "", "annotations": []}, **where)
    *deltas, done = _text(TEXT_EVENTS[part["type"]], key, part[key], where, pieces)
    yield from deltas
    for number, annotation in enumerate(part.get("annotations", ())):
        yield event("output_text.annotation.added", annotation=annotation, annotation_index=number, **where)
    yield done
    yield event(f"{name}.done", part=part, **where)


def _text(name, key, text, where, pieces):
    yield from (event(f"{name}.delta", delta=piece, **where) for piece in pieces(text))
    yield event(f"{name}.done", **{key: text}, **where)


def random_stream(dice):
    output = [_random_item(dice, f"item_{number}") for number in range(dice.randint(0, 6))]
    why = dice.choice([None, None, None, "max_output_tokens", "content_filter"])
    ending = {"status": "incomplete", "incomplete_details": {"reason": why}} if why else {}
    payloads = stream(output, pieces=lambda text: cut(text, dice), **ending)
    payloads.insert(dice.randint(1, len(payloads) - 1), event("novelty.delta", delta={"of": "any shape"}))
    return [payload | {"sequence_number": number} for number, payload in enumerate(payloads)]


def _random_item(dice, id):
    texts = [words(dice) for _ in range(dice.randint(1, 3))]
    page = {"type": "url_citation", "title": words(dice), "url": f"https://example.org/{id}"}
    file = {"type": "file_citation", "filename": f"{id}.pdf", "file_id": id, "index": 0}
    return dice.choice(
        [
            message(*map(said, texts), id=id),
            message(said(texts[0], page, file), id=id),
            message({"type": "refusal", "refusal": texts[0]}, id=id),
            thought(*texts, id=id, encrypted_content=f"sealed {id}"),
            thought(id=id, encrypted_content=f"sealed {id}"),
            thought(id=id, content=[{"type": "reasoning_text", "text": texts[0]}]),
            call(json.dumps({"for": texts}, ensure_ascii=False), id=id),
            {"type": "web_search_call", "id": id, "status": "completed", "action": {"type": "search"}},
        ]
    )
