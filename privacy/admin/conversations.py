from django.contrib import admin
from django.urls import URLPattern, path

from conversations import admin as conversations
from conversations.models import Conversation
from privacy.admin import reading

admin.site.unregister(Conversation)


@admin.register(Conversation)
class ConversationAdmin(conversations.ConversationAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            path("<uuid:pk>/read/", reading.read, name="conversations_conversation_read"),
            *super().get_urls(),
        ]
