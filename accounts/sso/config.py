from collections.abc import Sequence
from dataclasses import dataclass, field

from django.conf import settings
from django.http import Http404

SUBJECT_CHARACTERS = 191  # the width of allauth's column


@dataclass(frozen=True)
class IdentityProvider:
    issuer: str  # identities are filed under it, so another provider's subjects never match them
    client_id: str
    client_secret: str = field(repr=False)
    name: str
    scopes: Sequence[str]
    sign_up: bool  # whether someone with no invitation gets an account
    groups_claim: str
    groups: Sequence[tuple[str, str]]  # their name for a group, and ours


def configured() -> IdentityProvider:
    if not settings.OIDC:
        raise Http404
    return settings.OIDC


def is_subject(value: object) -> bool:
    return isinstance(value, str) and value.isprintable() and 0 < len(value) <= SUBJECT_CHARACTERS
