"""The people who can read a user's words, for the statement in their export."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import ngettext

from accounts import restriction
from conversations import tree
from conversations.links.reading import working_links
from conversations.models import Conversation, Member, Message

IDS_AT_ONCE = 500


def other_members(user: UUID) -> Iterator[str]:
    """Also of the conversations that the user has left, since their messages stay there."""
    wrote_in = Q(pk__in=Message.objects.filter(author=user).values("conversation")) | Q(title_author=user)
    shared = Conversation.objects.filter(wrote_in, ever_shared=True)
    others = Member.objects.filter(conversation__in=shared).exclude(user=user)
    if people := others.values("user").distinct().count():
        chats = others.values("conversation").distinct().count()
        who = ngettext("%d other person is a member", "%d other people are members", people) % people
        where = ngettext("%d conversation", "%d conversations", chats) % chats
        yield f"{who} of {where} that you wrote in."
    if shared.exists():
        yield "Former members of your shared conversations may have read them too."


def link_readers(user: UUID) -> Iterator[str]:
    """Whoever made the link, it counts if it opens now and shows a message of theirs."""
    theirs = Message.objects.filter(restriction.usable("author"), author=user)
    links = working_links().filter(Exists(theirs.filter(conversation=OuterRef("conversation"))))
    count = 0
    for end in links.values_list("message", flat=True):
        branch = tree.branch_to(Message(pk=end))
        batches = (branch[start : start + IDS_AT_ONCE] for start in range(0, len(branch), IDS_AT_ONCE))
        count += any(theirs.filter(pk__in=batch).exists() for batch in batches)
    if count:
        links_show = ngettext("%d open link shows", "%d open links show", count) % count
        yield f"{links_show} messages of yours to anyone who has the address."
