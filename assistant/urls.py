from django.urls import path

from assistant.api import instructions, replies, usage
from assistant.api.ai_sdk import api as ai_sdk
from assistant.pages import chat
from assistant.pages import instructions as instruction_pages

urlpatterns = [
    path("", chat.chat, name="chat"),
    path("c/<uuid:conversation>/", chat.chat, name="conversation"),
    path("api/conversations/<uuid:conversation>/messages/", replies.MessageList.as_view()),
    path("api/models/", replies.Models.as_view()),
    path("api/usage/", usage.OwnUsage.as_view()),
    path("api/messages/<uuid:message>/regenerate/", replies.Regenerate.as_view()),
    path("api/messages/<uuid:message>/approvals/", replies.Approvals.as_view()),
    path("api/chat", ai_sdk.Send.as_view()),
    path("api/chat/<path:chat>/stream", ai_sdk.Resume.as_view()),
    path("api/chat/<path:chat>/messages", ai_sdk.Messages.as_view()),
    path("api/messages/<uuid:message>/summary/", replies.SummaryOf.as_view()),
    path("api/preferences/", instructions.OwnPreferences.as_view()),
    path("api/preferences/derived-replies/", instructions.DerivedFromInstructions.as_view()),
    path("api/assistants/", instructions.AssistantList.as_view()),
    path("api/assistants/<uuid:assistant>/", instructions.AssistantDetail.as_view()),
    path("api/assistants/<uuid:assistant>/derived-replies/", instructions.DerivedFromAssistant.as_view()),
    path("settings/instructions/", instruction_pages.personal_instructions, name="settings-instructions"),
    path("settings/assistants/", instruction_pages.assistant_list, name="settings-assistants"),
    path("settings/assistants/new/", instruction_pages.new_assistant, name="settings-assistant-new"),
    path(
        "settings/assistants/<uuid:assistant>/", instruction_pages.assistant_detail, name="settings-assistant"
    ),
    path(
        "settings/assistants/<uuid:assistant>/delete/",
        instruction_pages.delete_assistant,
        name="settings-assistant-delete",
    ),
    path(
        "settings/replies/<uuid:source>/", instruction_pages.derived_replies, name="settings-derived-replies"
    ),
]
