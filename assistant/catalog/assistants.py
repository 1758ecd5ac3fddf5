"""Who may see an assistant. Whoever may use one may read it, since it steers their replies."""

from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from accounts import restriction
from assistant.models import SavedAssistant
from plumbing.errors import Forbidden, NotFound


def visible_assistants(user: UUID) -> QuerySet[SavedAssistant]:
    """The user's own, and those shared with a group that both they and the owner are still in."""
    shared = SavedAssistant.objects.filter(
        restriction.usable("owner"), group__user=user, owner__groups=F("group"), owner__is_active=True
    )
    return SavedAssistant.objects.filter(Q(owner=user) | Q(pk__in=shared))


def visible_assistant(user: UUID, assistant: UUID) -> SavedAssistant:
    if found := visible_assistants(user).select_related("owner").filter(pk=assistant).first():
        return found
    raise NotFound(_("There is no such assistant."))


def own_assistant(user: UUID, assistant: UUID) -> SavedAssistant:
    found = visible_assistant(user, assistant)
    if found.owner_id != user:
        raise Forbidden(_("Only the assistant's owner can change it."))
    return found
