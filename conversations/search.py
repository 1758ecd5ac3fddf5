import unicodedata

from django.db.models import Exists, OuterRef, Q, QuerySet

from conversations.models import Member, Message


def search_key(text: str) -> str:
    """Stored beside the text, since the databases disagree on letter case beyond ASCII."""
    return unicodedata.normalize("NFC", text).casefold()


def matching(members: QuerySet[Member], query: str) -> QuerySet[Member]:
    key = search_key(query)
    in_text = Message.objects.filter(conversation=OuterRef("conversation"), text_key__contains=key)
    return members.filter(Q(conversation__title_key__contains=key) | Exists(in_text))
