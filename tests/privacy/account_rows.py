"""A user's rows in the models of signing in."""

from datetime import timedelta

from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.utils import timezone

from accounts.invitations.actions import invite
from accounts.models import User


def fill_ways_in(user, colleague, mark):
    User.objects.filter(pk=user.pk).update(
        unconfirmed_email=f"{mark('unconfirmed')}@example.org", access_ended_at=timezone.now()
    )
    user.tokens.update(expires_at=timezone.now() + timedelta(days=1))
    invite(colleague, user.email.upper(), 1, user.groups.all())
    invite(user, "colleague@example.org", 1)
    TOTP.activate(user, generate_totp_secret())
    identity = SocialAccount.objects.create(user=user, provider="https://id.example.org", uid=mark("subject"))
    SocialToken.objects.create(account=identity, token="colleague")  # a word that no export may hold
