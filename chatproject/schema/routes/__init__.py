"""Every route of the API, by its method and address, in the groups that the page shows."""

from chatproject.schema.routes import account, ai_sdk, conversations, files, messages

GROUPS = {
    "Conversations": conversations.ROUTES,
    "Sharing": conversations.SHARING,
    "Messages": messages.ROUTES,
    "Files": files.ROUTES,
    "Models and assistants": account.MODELS,
    "Account": account.ROUTES,
    "AI SDK": ai_sdk.ROUTES,
}
