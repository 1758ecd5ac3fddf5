from accounts.tokens.api import NewToken
from assistant.api.instructions import AssistantChanges, NewAssistant, PreferencesSerializer
from chatproject.schema.route import CURSOR, Route, list_of
from chatproject.schema.routes.conversations import FULL, PRESERVED
from chatproject.schema.shapes.account import Assistant, MadeToken, Model, Token, Usage

MODELS = {
    "GET /api/models/": Route(
        "listModels",
        "The models that you may name. Your default comes first, and assistants last.",
        {200: list_of(Model)},
    ),
    "GET /api/assistants/": Route(
        "listAssistants",
        "Your assistants, and those shared with you.",
        {200: list_of(Assistant)},
        query=[CURSOR],
    ),
    "POST /api/assistants/": Route(
        "createAssistant",
        "Save an assistant. `group` is the name of one of your groups, to share it with.",
        {201: Assistant},
        takes=NewAssistant,
        refuses=FULL,
    ),
    "GET /api/assistants/{assistant}/": Route("getAssistant", "An assistant.", {200: Assistant}),
    "PATCH /api/assistants/{assistant}/": Route(
        "updateAssistant",
        "Change an assistant. For its owner.",
        {200: Assistant},
        takes=AssistantChanges,
        refuses=PRESERVED,
    ),
    "DELETE /api/assistants/{assistant}/": Route(
        "deleteAssistant", "Delete an assistant. For its owner.", {204: None}, refuses=PRESERVED
    ),
}

ROUTES = {
    "GET /api/preferences/": Route(
        "getPreferences",
        "Your preferences. `recall` says whether models may search your earlier conversations.",
        {200: PreferencesSerializer},
    ),
    "PATCH /api/preferences/": Route(
        "updatePreferences",
        "Change your preferences.",
        {200: PreferencesSerializer},
        takes=PreferencesSerializer,
        refuses=PRESERVED,
    ),
    "GET /api/usage/": Route("getUsage", "Your usage and budget this month.", {200: Usage}),
    "GET /api/tokens/": Route("listTokens", "Your tokens, without their secrets.", {200: list_of(Token)}),
    "POST /api/tokens/": Route(
        "createToken",
        "Make a token that lasts for `days`. This needs the session cookie: a token cannot make tokens.",
        {201: MadeToken},
        takes=NewToken,
        by_token=False,
    ),
    "DELETE /api/tokens/{token}/": Route("revokeToken", "Revoke a token.", {204: None}),
}
