from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import get_language

from accounts import first_run
from assistant.pages.translations import catalogue_for
from chatproject.logo import logo_url


def site(request: HttpRequest) -> dict[str, object]:
    """A template calls `first_run_pending` and `catalogue` only if it uses them."""
    return {
        "site_name": settings.SITE_NAME,
        "logo_url": logo_url(),
        "first_run_pending": first_run.is_pending,
        "catalogue": lambda: catalogue_for(get_language()),
    }
