import asyncio
from urllib.parse import urlsplit

from assistant.tools.base import OUTPUT_CHARACTERS, SECONDS, Arguments, Recipient, Tool, ToolContext
from assistant.tools.results import Result
from toolkit.mcp.connection import Connection
from toolkit.mcp.listing import Listed, public_name

MARGIN_SECONDS = 5


class McpTool(Tool):
    def __init__(self, connection: Connection, listed: Listed) -> None:
        server = connection.server
        self._connection, self._listed = connection, listed
        self._call_seconds = server.call_seconds or SECONDS
        self.name = public_name(server.name, listed.name)
        self.description = listed.description
        self.parameters = listed.parameters
        self.recipient = Recipient(server.name, urlsplit(server.url).hostname or "")
        self.needs_approval = server.needs_approval(listed.name)
        self.safe_to_repeat = server.may_repeat(listed.name)
        self.output_characters = server.output_characters or OUTPUT_CHARACTERS
        self.seconds = self._call_seconds + MARGIN_SECONDS  # the connection knows if the call was sent

    async def check(self, arguments: Arguments) -> None:
        await asyncio.to_thread(self._listed.check, arguments)

    async def run(self, arguments: Arguments, context: ToolContext) -> Result:
        return await self._connection.call(self._listed.name, arguments, context.key, self._call_seconds)
