from django.urls import include, path

from assistant import api, pages
from assistant.ai_sdk import api as ai_sdk

urlpatterns = [
    path("", pages.chat, name="chat"),
    path("c/<uuid:conversation>/", pages.chat, name="conversation"),
    path("api/conversations/<uuid:conversation>/messages/", api.MessageList.as_view()),
    path("api/models/", api.Models.as_view()),
    path("api/usage/", api.OwnUsage.as_view()),
    path("api/messages/<uuid:message>/regenerate/", api.Regenerate.as_view()),
    path("api/messages/<uuid:message>/approvals/", api.Approvals.as_view()),
    path("api/chat", ai_sdk.Send.as_view()),
    path("api/chat/<path:chat>/stream", ai_sdk.Resume.as_view()),
    path("api/chat/<path:chat>/messages", ai_sdk.Messages.as_view()),
    path("api/messages/<uuid:message>/summary/", api.SummaryOf.as_view()),
    path("", include("assistant.instructions.urls")),
]
