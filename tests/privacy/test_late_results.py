import uuid

from assistant.models import ToolRun
from privacy.audit import COMMAND
from privacy.content.search import search_name
from tests.conversations.writing import write
from tests.harness.client import Client


def test_a_search_for_a_name_finds_a_result_that_came_after_the_reply_ended(ada):
    client = Client(ada)
    given_up = {"type": "dynamic-tool", "toolCallId": "c", "state": "output-error", "errorText": "Too slow."}
    _, reply = write(client, client.conversation(), "Who was it?", [given_up])
    ToolRun.objects.create(pk=uuid.uuid4(), reply_id=reply, arguments={}, epoch=1, result={"text": "Zoë Q."})

    [hit] = search_name(COMMAND, "zoë")

    assert (str(hit.message), "Zoë Q." in hit.excerpt) == (reply, True)
