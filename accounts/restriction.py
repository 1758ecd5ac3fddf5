"""Whose words may be used, and by whom, while a restriction (Art. 18) is in place.

Only its author may read restricted data. No other person, model, tool or search may use it.
The same goes for what an account that is being erased still holds.
Code asks this module and does not read the user's field, and a test holds it to that.
An `author` is the lookup from a row to the user whose words it holds. It is empty for the table of users.
"""

from uuid import UUID

from django.db.models import F, Q

from accounts.models import User

FIELD = "restricted"  # for the code that sets it, lists it in the admin, or exports it


def usable(author: str = "") -> Q:
    """The rows that models, searches and other people may use."""
    return Q(**{_lookup(author, FIELD): False, _lookup(author, "being_erased"): False})


def withheld(author: str = "") -> Q:
    """The rows that only their author may read. A row without an author is neither usable nor withheld."""
    return Q(**{_lookup(author, FIELD): True}) | Q(**{_lookup(author, "being_erased"): True})


def readable(author: str, *, by: UUID | F) -> Q:
    return usable(author) | Q(**{author: by})


def is_withheld(author: User, reader: UUID | None = None) -> bool:
    """Without a reader, it answers for a model or for staff."""
    return (applies_to(author) or author.being_erased) and author.pk != reader


def applies_to(user: User) -> bool:
    return user.restricted


def _lookup(author: str, flag: str) -> str:
    return f"{author}__{flag}" if author else flag
