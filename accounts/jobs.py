from django.utils import timezone

from accounts.models import Counter
from accounts.sessions import SessionStore
from plumbing.jobs.periodic import periodic


@periodic(seconds=3600)
def clear_expired() -> None:
    """Deletes the short-lived rows of signing in."""
    SessionStore.clear_expired()
    Counter.objects.filter(expires__lte=timezone.now()).delete()
