"""What keeps an open connection open. No server is needed to ask."""

from datetime import timedelta

import pytest
from django.test import Client as Browser
from django.utils import timezone

from accounts.credentials import Credential, from_header, is_bearer, still_good
from accounts.models import BrowserSession, Token, User


def by_token(user):
    return from_header(f"Bearer {Token.issue(user, 'A script')}")[1]


def by_cookie(user):
    (browser := Browser()).force_login(user)
    return Credential.of_session(user, browser.session.session_key)


def test_only_the_bearer_scheme_is_ours_in_any_case():
    headers = ["Bearer a", "bearer a", "BEARER a", "Basic a", "Bearers a", ""]

    assert list(filter(is_bearer, headers)) == headers[:3]


def test_a_header_gives_its_own_token_and_user_in_one_query(ada, bob, django_assert_max_num_queries):
    for user, secret in [(user, Token.issue(user, "A script")) for user in (ada, bob)]:
        expected = (user, Credential(user.pk, user.tokens.get().pk))

        with django_assert_max_num_queries(1):
            assert from_header(f"Bearer {secret}") == expected


def test_spaces_around_a_token_are_ignored_but_words_are_not(ada):
    secret = Token.issue(ada, "A script")

    assert from_header(f"Bearer  {secret} ")[0] == ada
    assert from_header(f"Bearer other {secret}") is None


def test_a_check_answers_only_for_the_credentials_in_question(ada, bob):
    credentials = [way(user) for way in (by_token, by_cookie) for user in (ada, bob)]

    assert still_good(credentials) == set(credentials)
    assert [still_good([each]) for each in credentials] == [{each} for each in credentials]


@pytest.mark.parametrize(
    ("change", "ended"),
    [
        (lambda: Token.objects.all().delete(), {by_token}),
        (lambda: Token.objects.update(expires_at=timezone.now() - timedelta(seconds=1)), {by_token}),
        (lambda: BrowserSession.objects.all().delete(), {by_cookie}),
        (lambda: BrowserSession.objects.update(expire_date=timezone.now()), {by_cookie}),
        (lambda: User.objects.update(password="another hash"), {by_cookie}),
        (lambda: User.objects.update(is_active=False), {by_token, by_cookie}),
    ],
    ids=["token deleted", "token expired", "signed out", "session expired", "new password", "deactivated"],
)
def test_a_credential_ends_with_what_it_stands_on(ada, change, ended):
    credentials = {way: way(ada) for way in (by_token, by_cookie)}

    change()

    good = still_good(credentials.values())
    assert {way for way, credential in credentials.items() if credential not in good} == ended
