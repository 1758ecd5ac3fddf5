from django.utils import timezone

from accounts.models import Counter, Invitation, User
from accounts.sessions import SessionStore
from plumbing.jobs.periodic import periodic


@periodic(seconds=3600)
def clear_expired() -> None:
    """Deletes the short-lived rows of signing in."""
    SessionStore.clear_expired()
    Counter.objects.filter(expires__lte=timezone.now()).delete()
    unused = Invitation.objects.filter(expires_at__lte=timezone.now())
    unused.exclude(inviter__in=User.objects.preserved()).delete()
