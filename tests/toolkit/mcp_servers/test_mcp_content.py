import json

import mcp_types as types
import pytest

from toolkit.mcp.wire.content import result_of

WEATHER = {"city": "Oslo", "degrees": 3}


def told(texts, structured):
    content = [types.TextContent(text=text) for text in texts]
    return result_of(types.CallToolResult(content=content, structured_content=structured)).text


@pytest.mark.parametrize(
    ("texts", "structured"),
    [
        (["Here is the weather."], WEATHER),
        (['{"city": "Oslo"}'], WEATHER),
        (["Found 2."], {"rows": [1, 2]}),
        ([], {"rows": []}),
    ],
)
def test_structured_content_that_says_more_follows_the_text(texts, structured):
    assert told(texts, structured) == "\n\n".join([*texts, json.dumps(structured)])


@pytest.mark.parametrize(
    ("texts", "structured"),
    [
        (['{\n  "degrees": 3.0,\n  "city": "Oslo"\n}'], WEATHER),
        (["Here it is.", json.dumps(WEATHER)], WEATHER),
        (["Sunny"], {}),
        (["Sunny"], {"result": "Sunny"}),
        (["3"], {"result": 3}),
        (["1", "2"], {"result": ["1", "2"]}),
        ([json.dumps(WEATHER)] * 2, {"result": [WEATHER] * 2}),
    ],
)
def test_structured_content_that_the_text_repeats_is_sent_once(texts, structured):
    assert told(texts, structured) == "\n\n".join(texts)
