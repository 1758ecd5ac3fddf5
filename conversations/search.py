import unicodedata

from django.db.models import Exists, OuterRef, Q, QuerySet

from conversations.models import Member, Message


def search_key(text: str) -> str:
    """Stored beside the text, since the databases disagree on letter case beyond ASCII."""
    return unicodedata.normalize("NFC", text).casefold()


def matching(members: QuerySet[Member], query: str) -> QuerySet[Member]:
    key = search_key(query)
    messages = Message.objects.filter(conversation=OuterRef("conversation"), author__restricted=False)
    in_title = Q(conversation__title_key__contains=key, conversation__title_author__restricted=False)
    return members.filter(in_title | Exists(messages.filter(text_key__contains=key)))
