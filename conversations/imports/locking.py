from accounts.models import User
from conversations import access
from conversations.imports.summary import ImportRefused
from plumbing import database
from plumbing.errors import DiskFull, DomainError


def lock_importer(user: User) -> None:
    """Begins each of an import's transactions, and ends the import if nothing more may be stored."""
    try:
        access.lock_user(user)
        access.require_unrestricted(User.objects.get(pk=user.pk))
    except DomainError as objection:
        raise ImportRefused("forbidden", objection.message) from None
    if database.disk_is_full():
        raise ImportRefused(**DiskFull().as_json())
