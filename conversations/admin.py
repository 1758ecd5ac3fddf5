"""Staff see who takes part in a conversation, but not what is said in it. A title counts as said.

Temporary chats are not here at all.
"""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from conversations.actions import CANNOT_DELETE, Preserved, check_deletable, destroy_conversation
from conversations.models import Conversation, LinkPolicy, Member, Message, SingleRow
from plumbing.database import taking_turns


class Kept(Preserved):
    """Says which conversation it is, since several may have been chosen."""

    def __init__(self, conversation: Conversation) -> None:
        super().__init__(f"{CANNOT_DELETE} ({conversation})")
        self.conversation = conversation


@admin.register(LinkPolicy)
class SingleRowAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    model: type[SingleRow]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one row, so its page stands in for the list."""
        return self.change_view(request, str(self.model.load().pk), extra_context={"is_single_row": True})

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> SingleRow:
        return self.model.load()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: SingleRow | None = None) -> bool:
        return False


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
        written = Message.objects.filter(conversation=OuterRef("pk")).values("conversation")
        erased = Exists(owners.filter(user__being_erased=True))
        return Conversation.objects.filter(~erased, removal=None, temporary=False).annotate(
            owner=Subquery(owners.values("user__username")),
            message_count=Subquery(written.annotate(count=Count("pk")).values("count")),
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
        for conversation in conversations:
            _check_deletable(conversation)
        written = Message.objects.filter(conversation__in=conversations)
        counts = {"conversations": len(conversations), "messages": written.count()}
        return list(map(str, conversations)), counts, set(), []

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        try:
            return super().delete_view(request, object_id, extra_context)
        except Kept as reason:
            return self.refuse(request, reason)

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse | None:
        try:
            return super().response_action(request, *args, **kwargs)
        except Kept as reason:
            return self.refuse(request, reason)

    def refuse(self, request: HttpRequest, reason: Kept) -> HttpResponse:
        messages.error(request, str(reason))
        return redirect("admin:conversations_conversation_changelist")

    def delete_model(self, request: HttpRequest, obj: Conversation) -> None:
        try:
            destroy_conversation(obj.pk)
        except Preserved:
            raise Kept(obj) from None

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Conversation]) -> None:
        for conversation in taking_turns(queryset):
            self.delete_model(request, conversation)


def _check_deletable(conversation: Conversation) -> None:
    try:
        check_deletable(conversation.pk)
    except Preserved:
        raise Kept(conversation) from None
