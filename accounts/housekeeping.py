from django.utils import timezone

from accounts.models import Counter, Invitation, User
from accounts.sessions import SessionStore


def clear_expired() -> None:
    """A worker's job: deletes the short-lived rows of signing in."""
    SessionStore.clear_expired()
    Counter.objects.filter(expires__lte=timezone.now()).delete()
    unused = Invitation.objects.filter(expires_at__lte=timezone.now())
    unused.exclude(inviter__in=User.objects.preserved()).delete()
