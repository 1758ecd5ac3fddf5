"""Who may see an assistant. Whoever may use one may read it, since it steers their replies."""

from uuid import UUID

from django.db.models import F, Q, QuerySet

from assistant.models import SavedAssistant


def visible_assistants(user: UUID) -> QuerySet[SavedAssistant]:
    """The user's own, and those shared with a group that both they and the owner are still in."""
    shared = SavedAssistant.objects.filter(
        group__user=user, owner__groups=F("group"), owner__is_active=True, owner__restricted=False
    )
    return SavedAssistant.objects.filter(Q(owner=user) | Q(pk__in=shared))
