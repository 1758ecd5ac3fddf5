"""Full-text search. An index names the candidates and the stored keys decide, so both databases agree."""

from conversations.search.hits import Hit, find_messages, matching
from conversations.search.keys import search_key

__all__ = ["Hit", "find_messages", "matching", "search_key"]
