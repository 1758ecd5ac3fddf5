from django.urls import path

from assistant import api, pages

urlpatterns = [
    path("", pages.chat, name="chat"),
    path("c/<uuid:conversation>/", pages.chat, name="conversation"),
    path("api/conversations/<uuid:conversation>/messages/", api.MessageList.as_view()),
    path("api/messages/<uuid:message>/regenerate/", api.Regenerate.as_view()),
]
