"""A user's own changes to their e-mail address.

What they enter is `unconfirmed_email`, which they can sign in with, and nothing else. It becomes `email`
when they open a link that was sent to it, or when an administrator enters it. Until then nothing compares
it with other accounts, so entering an address neither takes it nor tells whether it is taken.
"""

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts import counters, mail
from accounts.links import hours, secret_link
from accounts.models import User
from plumbing.errors import Invalid


class _Keys(PasswordResetTokenGenerator):
    key_salt = "accounts.addresses"

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{user.pk}{timestamp}{user.access_ended_at}{user.unconfirmed_email}"


def change_address(request: HttpRequest, user: User, address: str) -> None:
    """An empty one removes it. With a mail server, the old address stays until the new one is confirmed."""
    if address and address.casefold() == user.email.casefold():
        _store(user, email=user.email, unconfirmed="")
    elif address and mail.is_set_up():
        user.unconfirmed_email = address
        send_link(request, user)
        user.save(update_fields=["unconfirmed_email"])
    else:
        _store(user, email="", unconfirmed=address)


def send_link(request: HttpRequest, user: User) -> None:
    if not counters.may_mail_confirmation(request, user):
        raise Invalid(_("You have asked for too many links. Try again in 15 minutes."))
    link = secret_link(request, "confirm-address", _Keys().make_token(user))
    message = mail.compose("confirm", user.unconfirmed_email, name=user.username, link=link, hours=hours())
    if not mail.send(message):
        raise Invalid(_("The mail server did not take the e-mail. Check the address, or try later."))


def is_key_of(user: User, key: str) -> bool:
    return bool(user.unconfirmed_email) and _Keys().check_token(user, key)


@transaction.atomic
def confirm_address(user: User, key: str) -> bool:
    """Returns False if the link has stopped working meanwhile."""
    current = User.objects.select_for_update(no_key=True).filter(pk=user.pk).first()
    if not (current and is_key_of(current, key)):
        return False
    if User.objects.has_address(current.unconfirmed_email):  # only who reads that mailbox learns this
        raise Invalid(_("Another account has this address. Ask an administrator to move it."))
    _store(current, email=current.unconfirmed_email, unconfirmed="")
    return True


def _store(user: User, *, email: str, unconfirmed: str) -> None:
    former = user.email
    user.email, user.unconfirmed_email = email, unconfirmed
    user.save(update_fields=["email", "unconfirmed_email"])
    if former and former != email and mail.is_set_up():
        mail.send_in_background(mail.compose("address_changed", former, name=user.username))
