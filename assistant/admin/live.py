"""The replies that are not over, without anything that they say."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from assistant.models import LiveReply
from streams import actions as streams
from streams.models import StreamSession


@admin.register(LiveReply)
class LiveReplyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("message_id", "user", "status", "created_at", "frames", "lost_leases", "is_sub_agent")
    list_display_links = None
    ordering = ("created_at",)
    actions = ("stop",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[StreamSession]:
        return LiveReply.objects.unfinished().with_length().select_related("user")

    def frames(self, reply: Any) -> int:
        return int(reply.length)

    @admin.display(description="Sub-agent", boolean=True)
    def is_sub_agent(self, reply: StreamSession) -> bool:
        return reply.parent_id is not None

    @admin.action(description="Stop the selected replies", permissions=["stop"])
    def stop(self, request: HttpRequest, replies: QuerySet[StreamSession]) -> None:
        chosen = list(replies)
        for reply in chosen:
            streams.stop(reply.pk)
            self.log_change(request, reply, "Stopped.")
        self.message_user(request, f"Stopped: {len(chosen)}. What they had written is kept.")

    def has_stop_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("assistant.stop_livereply")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """A filter in the address could test what a reply says."""
        return False

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> None:
        """There is only the list."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: LiveReply | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: LiveReply | None = None) -> bool:
        return False
