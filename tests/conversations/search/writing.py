"""Messages without the replies that sending would ask for, and the search for them."""

from urllib.parse import urlencode

from conversations import access, tree
from conversations.models import Conversation, text_of
from conversations.search.hits import NEWEST_FIRST, hits_of, messages_matching


def write(user, conversation, text, parent=None, role="user"):
    member = access.membership(user, conversation)
    return tree.append(member, role, parent and parent.pk, parts=[{"type": "text", "text": text}])


def found(query):
    return [text_of(hit.message.parts) for hit in find_messages(Conversation.objects.all(), query)]


def search(client, query, path="/api/search/", **more):
    return client.listing(f"{path}?{urlencode({'q': query} | more)}")


def find_messages(conversations, query, *, offset=0, limit=20, **options):
    page = messages_matching(conversations, query).order_by(*NEWEST_FIRST)[offset : offset + limit]
    return hits_of(page, query, **options)
