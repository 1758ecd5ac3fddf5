"""A legal hold keeps a user's data. A restriction (Art. 18) keeps it too, and stops its use."""

from uuid import UUID

from django.db import transaction

from accounts import restriction
from accounts.models import User
from assistant.actions.catalog_changes import assistants_changed
from conversations import events
from conversations.models import Conversation
from conversations.withdrawal import took_part
from plumbing.journal.decisions import decision
from privacy.audit import Action, Actor
from privacy.errors import PrivacyError
from streams import actions as streams
from streams.events import access_changed
from streams.models import StreamSession


def set_legal_hold(user: UUID, actor: Actor, *, on: bool) -> None:
    _set(user, actor, Action.HOLD if on else Action.RELEASE, legal_hold=on)


def set_restriction(user: UUID, actor: Actor, *, on: bool) -> None:
    _set(user, actor, Action.RESTRICT if on else Action.UNRESTRICT, **{restriction.FIELD: on})
    if on:
        streams.fence(StreamSession.objects.filter(user=user))
    access_changed()
    assistants_changed(user)
    shared = Conversation.objects.filter(took_part(user), members__user__in=User.objects.exclude(pk=user))
    for conversation in shared.values_list("pk", flat=True).distinct():
        events.messages_changed(conversation)


@transaction.atomic
def _set(user: UUID, actor: Actor, action: Action, **flag: bool) -> None:
    if actor.user and actor.user.pk == user and not any(flag.values()):
        raise PrivacyError("Someone else has to lift this, since it is on your own account.")
    if not User.objects.filter(pk=user, being_erased=False).update(**flag):
        raise PrivacyError("This account is being erased already.")
    actor.record(action, user)
    preservation_changed.record(user=user, flags=flag)


@decision("preservation_changed")
def preservation_changed(user: UUID, flags: dict[str, bool]) -> None:
    User.objects.filter(pk=user, being_erased=False).update(**flags)
