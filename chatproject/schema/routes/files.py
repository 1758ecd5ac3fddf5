from drf_spectacular.utils import OpenApiResponse

from chatproject.schema.route import BYTES, CURSOR, FILE, Route, list_of
from chatproject.schema.shapes.files import Attachment, ConversationFile, Import
from conversations.attachments.api import Upload
from conversations.download.api import Wanted

ROUTES = {
    "GET /api/attachments/": Route(
        "listAttachments", "Your files that are not yet sent.", {200: list_of(Attachment)}, query=[CURSOR]
    ),
    "POST /api/attachments/": Route(
        "uploadAttachment",
        "Upload a file. The body is its bytes, not a form. Then list its id in a message's `attachments`.",
        {201: Attachment},
        takes=FILE,
        query=[Upload],
        refuses={
            400: "`encrypted`, `no_text`, `damaged`, `unsupported`, `empty`, `too_slow`, "
            "`over_quota` or `bad_request`.",
            429: "`too_many` files are not yet sent.",
        },
    ),
    "GET /api/attachments/{attachment}/": Route(
        "downloadAttachment",
        "A file's bytes. For you until it is sent, and then for the members of its conversation. "
        "They get an image as a copy without its metadata.",
        {(200, "*/*"): OpenApiResponse(BYTES, "Only images are inline. HTML and SVG come as plain text.")},
    ),
    "DELETE /api/attachments/{attachment}/": Route(
        "deleteAttachment",
        "Delete a file that is not yet sent.",
        {204: None},
        refuses={409: "`already_sent` or `preserved`."},
    ),
    "GET /api/conversations/{conversation}/download/": Route(
        "downloadConversation",
        "A conversation as a file. Markdown holds your current branch, and JSON every branch.",
        {(200, "text/markdown"): {"type": "string"}, (200, "application/json"): ConversationFile},
        query=[Wanted],
    ),
    "GET /api/imports/": Route("listImports", "Your recent imports.", {200: list_of(Import)}, query=[CURSOR]),
    "POST /api/imports/": Route(
        "startImport",
        "Import chats. The body is the bytes of a ChatGPT, Claude, Open WebUI or Steadychat export, as ZIP "
        "or JSON. Read the import until it is `complete` or `failed`.",
        {201: Import},
        takes=FILE,
        refuses={429: "`too_many`: another is under way, or you have made the most for a day."},
    ),
    "GET /api/imports/{job}/": Route("getImport", "An import's progress and summary.", {200: Import}),
}
