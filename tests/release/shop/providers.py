from steadychat.providers import Finish, Provider, TextDelta, TokenCount, ToolCallDelta, ToolCallStart


class Parrot(Provider):
    """Calls the last tool, and then repeats the result and the system prompt."""

    name = "parrot"
    host = "parrot.example.org"
    sees_images = False

    async def stream(self, request):
        if calls := request.messages[-1].tool_calls:
            yield TextDelta(f"{calls[0].result} {request.messages[0].text}")
            yield TokenCount(input=7, output=3)
            yield Finish("stop")
        else:
            yield ToolCallStart("1", request.tools[-1].name)
            yield ToolCallDelta("1", '{"order": 7}')
            yield Finish("tool-calls")
