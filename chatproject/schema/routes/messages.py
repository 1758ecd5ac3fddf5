from drf_spectacular.utils import OpenApiParameter
from rest_framework.serializers import ListField, UUIDField

from assistant.api.serializers import Answer, NewMessage, NewReply
from chatproject.schema.route import CURSOR, EVENTS, Route, list_of
from chatproject.schema.shapes.messages import BranchMessage, Message, Regenerated, Sent, Summary
from conversations.serializers import BranchFilter, MessageFilter

MESSAGES = list_of(Message)
CHILDREN = ListField(child=UUIDField(), help_text="What follows the newest message here, oldest first.")
ACCEPTED = {202: {"type": "object"}}
ASKING = {429: "`too_many` unfinished replies, or you are `over_budget`."}
READING = {410: "`gone`: the frames have been pruned. Read the message.", 429: "`too_many` connections."}
ANSWERED = {409: "`already_answered`, and differently."}
COUNT = {"type": "integer", "minimum": 0}

ROUTES = {
    "GET /api/conversations/{conversation}/messages/": Route(
        "listMessages",
        "The messages of every branch, newest first. `start` leaves out those newer than that message, and "
        "`forks` keeps those of them whose parent is not, such as its other versions.",
        {200: MESSAGES},
        query=[MessageFilter, CURSOR],
    ),
    "GET /api/conversations/{conversation}/branch/": Route(
        "listBranch",
        "The messages of one branch, newest first, each with its versions. The branch ends in your current "
        "message, or in `end`. With `through`, it goes on from that message by the newest way at each fork.",
        {200: list_of(BranchMessage, children=CHILDREN)},
        query=[BranchFilter],
    ),
    "POST /api/conversations/{conversation}/messages/": Route(
        "sendMessage",
        "Send a message, and queue its reply. It needs `text` or `attachments`. It goes after your current "
        "message unless you give a `parent`; null starts a new root. With `after`, it goes at the end of "
        "the branch through that message. `time_budget` is in seconds. "
        "With the same `id` again, the answer is 200 and the same pair. For the owner and editors.",
        {201: Sent, 200: Sent},
        takes=NewMessage,
        refuses=ASKING,
    ),
    "GET /api/messages/{message}/": Route("getMessage", "A message, or a sub-agent's reply.", {200: Message}),
    "GET /api/messages/{message}/stream/": Route(
        "readReply",
        "A reply's frames, as server-sent events. Leaving does not stop the reply.",
        EVENTS,
        query=[
            OpenApiParameter("cursor", COUNT, description="How many frames you have."),
            OpenApiParameter("Last-Event-ID", COUNT, "header", description="Overrides `cursor`."),
        ],
        refuses=READING,
    ),
    "POST /api/messages/{message}/stop/": Route(
        "stopReply", "Stop a reply. It may be over already. For whoever asked, and the owner.", ACCEPTED
    ),
    "POST /api/messages/{message}/regenerate/": Route(
        "regenerateReply",
        "Ask for another reply beside this one. An unfinished one is stopped. For the owner and editors.",
        {201: Regenerated},
        takes=NewReply,
        refuses=ASKING,
    ),
    "POST /api/messages/{message}/approvals/": Route(
        "answerApproval",
        "Allow or deny a tool call. `id` is the `approval.id` of its part. For whoever asked.",
        ACCEPTED,
        takes=Answer,
        refuses=ANSWERED,
    ),
    "GET /api/messages/{message}/summary/": Route(
        "getSummary", "The summary of earlier messages that was made for this reply.", {200: Summary}
    ),
    "GET /api/streams/": Route(
        "listLiveReplies", "The unfinished replies in your conversations.", {200: MESSAGES}, query=[CURSOR]
    ),
}
