"""Full-text search. An index names the candidates and the stored keys decide, so both databases agree."""

from conversations.search.hits import matching
from conversations.search.keys import search_key

__all__ = ["matching", "search_key"]
