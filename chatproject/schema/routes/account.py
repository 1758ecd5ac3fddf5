from assistant.instructions.api import AssistantChanges, NewAssistant, PreferencesSerializer
from chatproject.schema.route import CURSOR, Route, list_of
from chatproject.schema.routes.conversations import FULL, PRESERVED
from chatproject.schema.shapes import Assistant, Model, Usage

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
}
