"""A row of every model. Every secret here is public, and opens nothing but the recorded installation."""

from datetime import UTC, datetime

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialApp
from django.contrib.auth.models import Group, Permission
from django.core.cache import cache

from accounts import sealing
from accounts.models import Token, User
from assistant.models import Defaults, McpServer, ProviderFailure
from conversations.models import DiscardedFile, LinkPolicy
from privacy.audit import COMMAND
from privacy.erasure.account import erase_user
from streams.actions import fence
from streams.models import StreamSession
from tests.assistant.chat_models import add_model
from tests.privacy.everything import fill_every_model

PASSWORD = "this password is only for tests"
TOKEN = f"{Token.PREFIX}this-token-is-only-for-tests"
PROVIDER_KEY = "this-provider-key-is-only-for-tests"
FAR_AWAY = datetime(2999, 1, 1, tzinfo=UTC)


def add_people(provider):
    ada, bob, gone = (User.objects.create_user(name, password=PASSWORD) for name in ("ada", "bob", "gone"))
    erase_user(gone.pk, COMMAND)
    fill_every_model(ada, "ada")
    fence(StreamSession.objects.all())
    ada.username = "ada"
    ada.save()
    prices = {"input_price": 2, "output_price": 8}
    add_model(url=provider.url, key=PROVIDER_KEY, groups=ada.groups.all(), calls_tools=True, **prices)
    return ada, bob


def add_the_rest(user, provider):
    """Rows that a running worker would act on or clear away. Returns what gets the user in."""
    groups = Group.objects.all()
    groups[0].permissions.add(Permission.objects.get(codename="view_usage"))
    ProviderFailure.objects.create(provider="house", model="big", code="stalled")
    McpServer.objects.create(name="search", url=provider.url, enabled=False).groups.set(groups)
    Defaults.objects.create(pk=1, system_prompt="Be brief.", monthly_budget=25)
    LinkPolicy.objects.create(pk=1)
    DiscardedFile.objects.create(name="attachments/discarded")
    SocialApp.objects.create(provider="unused", name="Unused")
    cache.set("attempts", 1)
    user.tokens.update(expires_at=FAR_AWAY)
    Token.objects.create(user=user, name="Recorded", digest=Token.hash(TOKEN))
    code_secret = sealing.unseal(Authenticator.objects.get(user=user).data["secret"])
    sign_in = {"username": user.username, "password": PASSWORD, "code_secret": code_secret}
    return {"token": TOKEN, "sign_in": sign_in, "provider_key": PROVIDER_KEY}
