"""Staff see who takes part in a conversation, but not what is said in it. A title counts as said."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest

from conversations.actions import destroy_conversation
from conversations.models import Conversation, Member, Message


class MemberInline(admin.TabularInline):  # type: ignore[type-arg]
    model = Member
    fields = readonly_fields = ("user", "role", "joined_at")
    can_delete = False
    max_num = 0

    def has_view_permission(self, request: HttpRequest, obj: Conversation | None = None) -> bool:
        return True  # for whoever may see the conversation's page


@admin.register(Conversation)
class ConversationAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("id", "owner", "message_count", "created_at")
    fields = readonly_fields = ("id", "owner", "message_count", "created_at")
    search_fields = ("=members__user__username",)
    search_help_text = "A member's user name"
    ordering = ("-created_at",)
    inlines = (MemberInline,)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Conversation]:
        owners = Member.objects.filter(conversation=OuterRef("pk"), role=Member.Role.OWNER)
        messages = Message.objects.filter(conversation=OuterRef("pk")).values("conversation")
        return Conversation.objects.annotate(
            owner=Subquery(owners.values("user__username")),
            message_count=Subquery(messages.annotate(count=Count("pk")).values("count")),
        )

    def owner(self, conversation: Any) -> str:
        return str(conversation.owner)

    @admin.display(description="Messages")
    def message_count(self, conversation: Any) -> int:
        return conversation.message_count or 0

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django lets a URL filter on any column, which would give a title away letter by letter."""
        return False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Conversation | None = None) -> bool:
        return False

    def get_deleted_objects(self, objs: Iterable[Conversation], request: HttpRequest) -> Any:
        """Counts, where Django would list every row of every log."""
        conversations = list(objs)
        messages = Message.objects.filter(conversation__in=conversations).count()
        return (
            list(map(str, conversations)),
            {"conversations": len(conversations), "messages": messages},
            set(),
            [],
        )

    def delete_model(self, request: HttpRequest, obj: Conversation) -> None:
        destroy_conversation(obj.pk)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Conversation]) -> None:
        for conversation in queryset:
            self.delete_model(request, conversation)
