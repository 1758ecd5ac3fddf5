from django.contrib import admin
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from conversations import admin as conversations
from conversations.models import Conversation
from privacy.admin import reading
from privacy.admin.access import WayIn, actor_of
from privacy.admin.gone import ExplainsWhatIsGone
from privacy.auditing.deletions import record_deletion
from privacy.auditing.refusals import record_refusal

admin.site.unregister(Conversation)


@admin.register(Conversation)
class ConversationAdmin(WayIn, ExplainsWhatIsGone, conversations.ConversationAdmin):
    why_gone = _("This conversation was deleted, or was lost when an older backup was restored.")
    opened_by = ("read_content",)

    def get_urls(self) -> list[URLPattern]:
        return [
            path("<uuid:pk>/read/", reading.read, name="conversations_conversation_read"),
            *super().get_urls(),
        ]

    @transaction.atomic
    def delete_model(self, request: HttpRequest, obj: Conversation) -> None:
        people = {*obj.members.values_list("user", flat=True), *_authors(obj).values_list("pk", flat=True)}
        super().delete_model(request, obj)
        record_deletion(actor_of(request), obj, people)

    def refuse(self, request: HttpRequest, reason: conversations.Kept) -> HttpResponse:
        for author in _authors(reason.conversation) & User.objects.preserved():
            record_refusal(actor_of(request), author, conversation=str(reason.conversation.pk))
        return super().refuse(request, reason)


def _authors(conversation: Conversation) -> QuerySet[User]:
    wrote = Q(pk__in=conversation.messages.values("author"))
    return User.objects.filter(wrote | Q(pk=conversation.title_author_id))
