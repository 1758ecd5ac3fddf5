"""Streams of the Messages API, made from the content that they add up to."""

import json

from tests.providers.typed_streams import cut, words

USAGE = {"input_tokens": 7, "cache_creation_input_tokens": 30, "cache_read_input_tokens": 400}


def text(said, *citations):
    return {"type": "text", "text": said} | ({"citations": list(citations)} if citations else {})


def thinking(thought, signature="signed"):
    return {"type": "thinking", "thinking": thought, "signature": signature}


def message(content, stop_reason="end_turn", output_tokens=5):
    fixed = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m"}
    usage = USAGE | {"output_tokens": output_tokens}
    return fixed | {"content": content, "stop_reason": stop_reason, "usage": usage}


def delta(index, kind, **fields):
    return {"type": "content_block_delta", "index": index, "delta": {"type": f"{kind}_delta"} | fields}


def stream(content, stop_reason="end_turn", pieces=lambda whole: [whole]):
    return [
        {"type": "message_start", "message": message([], None, output_tokens=1)},
        *(each for index, block in enumerate(content) for each in _block(index, block, pieces)),
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 5}},
        {"type": "message_stop"},
    ]


def _block(index, block, pieces):
    blanks = {"text": "", "citations": [], "thinking": "", "signature": "", "input": {}}
    blank = {key: blanks.get(key, value) for key, value in block.items()}
    yield {"type": "content_block_start", "index": index, "content_block": blank}
    yield from (delta(index, "citations", citation=each) for each in block.get("citations", ()))
    for kind in {"text", "thinking"} & block.keys():
        yield from (delta(index, kind, **{kind: piece}) for piece in pieces(block[kind]))
    if "signature" in block:
        yield delta(index, "signature", signature=block["signature"])
    if "input" in block:
        arguments = json.dumps(block["input"]) if block["input"] else ""
        yield from (delta(index, "input_json", partial_json=piece) for piece in pieces(arguments))
    yield {"type": "content_block_stop", "index": index}


def random_content(dice):
    return [_random_block(dice, f"id_{number}") for number in range(dice.randint(0, 6))]


def random_stream(content, stop_reason, dice):
    payloads = stream(content, stop_reason, lambda whole: cut(whole, dice))
    for noise in ({"type": "ping"}, {"type": "novelty", "index": "any", "delta": []}):
        payloads.insert(dice.randint(1, len(payloads) - 1), noise)
    return payloads


def _random_block(dice, id):
    page = {"type": "web_search_result_location", "title": words(dice), "url": f"https://example.org/{id}"}
    document = {"type": "char_location", "document_title": words(dice), "document_index": 0}
    return dice.choice(
        [
            text(words(dice)),
            text(words(dice), page, document),
            thinking(words(dice), id),
            thinking("", id),
            {"type": "redacted_thinking", "data": id},
            {"type": "tool_use", "id": id, "name": "search", "input": {"for": [words(dice), 1]}},
            {"type": "tool_use", "id": id, "name": "clock", "input": {}},
            {"type": "server_tool_use", "id": id, "name": "web_search", "input": {"query": words(dice)}},
            {"type": "web_search_tool_result", "tool_use_id": id, "content": []},
        ]
    )
