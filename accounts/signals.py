from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.signals import user_logged_in
from django.contrib.auth.signals import user_logged_out
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.models import SignIn, User
from accounts.sessions import THROUGH_PROVIDER


@receiver(user_logged_in)
def record_sign_in(request: HttpRequest, user: User, **_: Any) -> None:
    browser = "".join(filter(str.isprintable, request.headers.get("User-Agent", "")))
    SignIn.objects.create(user=user, address=get_adapter().get_client_ip(request), browser=browser[:300])


@receiver(user_logged_in)
def note_way_in(request: HttpRequest, sociallogin: object = None, **_: Any) -> None:
    request.session[THROUGH_PROVIDER] = sociallogin is not None


@receiver(user_logged_out)
def note_sign_out(request: HttpRequest, **_: Any) -> None:
    """For the middleware that has the browser forget its drafts, whichever page signed the user out."""
    request.META["SIGNED_OUT"] = True
