"""Takes a person out of conversations, and leaves what others wrote readable."""

from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from conversations import access, events, removal, titles, tree
from conversations.models import Conversation, Member, Message
from plumbing.database import repeat_in_turns, taking_turns
from plumbing.journal.sync import already_recorded
from streams.events import access_changed

PRIVATE_ONES_AT_ONCE = 20
HEIRS_FIRST = ("-user__is_active", "role", "joined_at")  # an editor precedes a viewer in the alphabet too


def took_part(user: UUID) -> Q:
    member = Member.objects.filter(user=user).values("conversation")
    author = Message.objects.filter(author=user).values("conversation")
    return Q(pk__in=member) | Q(pk__in=author)


def handovers(user: UUID) -> list[Member]:
    """For each shared conversation that the user owns, the member who would get it."""
    owned = Member.objects.filter(user=user, role=Member.Role.OWNER).values("conversation")
    others = Member.objects.filter(conversation__in=owned).exclude(user=user).order_by(*HEIRS_FIRST)
    heirs: dict[UUID, Member] = {}
    for member in others.select_related("user", "conversation__title_author"):
        heirs.setdefault(member.conversation_id, member)
    return sorted(heirs.values(), key=lambda heir: heir.conversation.created_at, reverse=True)


def leave_shared(user: UUID) -> None:
    """The first step, which is quick. Those conversations get a new owner where they need one."""
    others = Member.objects.filter(conversation=OuterRef("pk")).exclude(user=user)
    for pk in taking_turns(list(_theirs(user).filter(Exists(others)).values_list("pk", flat=True))):
        with transaction.atomic():
            _lock_and_leave(user, pk)
            events.messages_changed(pk)


@already_recorded()
def withdraw(user: UUID) -> None:
    """A crash may come between any two transactions. What others can open goes first."""
    private = list(_private(user).order_by("pk").values_list("pk", flat=True))
    for pk in taking_turns(set(_theirs(user).values_list("pk", flat=True)).difference(private)):
        repeat_in_turns(partial(_withdraw_some, user, pk))
    for start in taking_turns(range(0, len(private), PRIVATE_ONES_AT_ONCE)):
        removal.remove_all(private[start : start + PRIVATE_ONES_AT_ONCE])


def _theirs(user: UUID) -> QuerySet[Conversation]:
    return Conversation.objects.filter(took_part(user) | Q(title_author=user))


def _private(user: UUID) -> QuerySet[Conversation]:
    """Most are. They stay so, since only the user could add to one, and their account is closed."""
    guests = Member.objects.filter(conversation=OuterRef("pk")).exclude(user=user)
    by_others = Message.with_tasks.filter(~Q(author=user), conversation=OuterRef("pk"))
    return _theirs(user).filter(
        ~Exists(guests), ~Exists(by_others), Q(title_author=user) | Q(title_author=None)
    )


@transaction.atomic
def _withdraw_some(user: UUID, pk: UUID) -> bool:
    """Returns whether there may be more."""
    if (conversation := _lock_and_leave(user, pk)) is None:
        return False
    own = conversation.messages.filter(author=user)
    tree.remove(conversation, removal.first_batch(own.order_by("-position")))
    if not (conversation.title_author_id or conversation.members.exists() or conversation.messages.exists()):
        conversation.delete()
    return own.exists()


def _lock_and_leave(user: UUID, pk: UUID) -> Conversation | None:
    access.lock_conversation(pk)
    if conversation := Conversation.objects.filter(pk=pk).first():
        leave(user, conversation)
        if conversation.title_author_id == user:
            titles.clear_title(conversation)
    return conversation


def leave(user: UUID, conversation: Conversation) -> None:
    members = conversation.members
    if not members.filter(user=user).delete()[0]:
        return
    heir = members.order_by(*HEIRS_FIRST).first()
    if heir and not members.filter(role=Member.Role.OWNER).exists():
        members.filter(pk=heir.pk).update(role=Member.Role.OWNER)
    events.conversation_changed(conversation.pk)
    access_changed()
