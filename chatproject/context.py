from django.conf import settings
from django.http import HttpRequest

from accounts import first_run
from chatproject.logo import logo_url


def site(request: HttpRequest) -> dict[str, object]:
    """A template calls `first_run_pending` only if it uses it."""
    return {
        "site_name": settings.SITE_NAME,
        "logo_url": logo_url(),
        "first_run_pending": first_run.is_pending,
    }
