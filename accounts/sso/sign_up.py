"""The account of someone whom the provider knows and we do not."""

import itertools
import re
from typing import Any

from allauth.socialaccount.models import SocialLogin
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts import first_run
from accounts.invitations import actions as invitations
from accounts.models import User, reads_as_id
from accounts.sso.config import configured
from accounts.sso.refusals import refusal

NAME_CHARACTERS = 140  # leaves room for a number


@transaction.atomic
def sign_up(request: HttpRequest, login: SocialLogin, *, invitation: str = "", first: bool = False) -> None:
    user = _newcomer(login.claims)
    if User.objects.has_address(user.email):
        reason = _(
            "An account with your e-mail address exists already. Sign in to it and connect %(provider)s "
            "in its settings, or ask an administrator to connect it."
        )
        raise refusal(request, reason % {"provider": configured().name})
    if first:
        first_run.create_admin(user)
    elif invitation:
        invited = invitations.still_open().filter(pk=invitation).first()
        if not (invited and invitations.accept(invited, user)):
            raise refusal(request, _("This invitation has been used or has expired."))
    elif configured().sign_up and not first_run.is_pending():
        user.save()
    else:
        raise refusal(request, _("You have no account here yet. Ask an administrator for an invitation."))
    login.user = login.account.user = user
    login.account.save()


def _newcomer(claims: dict[str, Any]) -> User:
    email = _address(claims)
    user = User(
        username=_free_name(_text(claims, "preferred_username") or email.partition("@")[0]),
        email=email,
        first_name=_text(claims, "given_name")[:NAME_CHARACTERS],
        last_name=_text(claims, "family_name")[:NAME_CHARACTERS],
    )
    user.set_unusable_password()
    return user


def _text(claims: dict[str, Any], name: str) -> str:
    value = claims.get(name)
    return "".join(filter(str.isprintable, value)).strip() if isinstance(value, str) else ""


def _address(claims: dict[str, Any]) -> str:
    """One that the provider doubts may be someone else's."""
    try:
        validate_email(email := _text(claims, "email"))
    except ValidationError:
        return ""
    return email if len(email) <= 254 and claims.get("email_verified") not in (False, "false") else ""


def _free_name(wanted: str) -> str:
    stem = re.sub(r"[^\w.@+-]+", "-", User.normalize_username(wanted))[:NAME_CHARACTERS].strip("-") or "user"
    names = itertools.chain([stem], (f"{stem}{number}" for number in itertools.count(2)))
    return next(name for name in names if not (reads_as_id(name) or User.objects.named(name).exists()))
