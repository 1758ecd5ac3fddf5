"""Finds the account that a user name or an e-mail address, and a password, open."""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.http import HttpRequest

from accounts import counters
from accounts.models import User

MOST_CANDIDATES = 3


def find_account(request: HttpRequest, login: str, password: str) -> User | None:
    """An address can stand for several accounts, so the password decides.

    The time taken must not tell who else has the address. So a failure always costs the same number of
    hashes, and so does a success with an unconfirmed address, which anyone can enter to try this.
    """
    hashes_left = MOST_CANDIDATES if "@" in login else 1
    found = None
    for user in _candidates(login):
        uncount = counters.count_guess(request, user)
        if uncount is None:  # locked; saying so would tell a stranger whose address this is
            continue
        hashes_left -= 1
        if user.check_password(password):
            uncount()  # the accounts before it keep their counts, or this would be a free guess at them
            found = user
            break
    if found is None or found.unconfirmed_email.casefold() == login.casefold():
        for _ in range(hashes_left):
            make_password(password)
    return found


def _candidates(login: str) -> list[User]:
    """The best claim comes first, so that nobody can push another out by entering their address."""
    users = User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    users = users.order_by("-is_active", "date_joined")
    claims = [users & User.objects.named(login)]
    if "@" in login:
        claims += [users.filter(email__iexact=login), users.filter(unconfirmed_email__iexact=login)]
    in_order = dict.fromkeys(user for claim in claims for user in claim[:MOST_CANDIDATES])
    return list(in_order)[:MOST_CANDIDATES]
