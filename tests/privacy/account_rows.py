"""A user's rows in the models of signing in."""

from datetime import timedelta

from django.utils import timezone


def fill_ways_in(user, colleague, mark):
    user.tokens.update(expires_at=timezone.now() + timedelta(days=1))
