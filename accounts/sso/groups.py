from typing import Any

from django.contrib.auth.models import Group
from django.db import transaction

from accounts.models import User
from accounts.sso.config import configured


@transaction.atomic
def map_groups(user: User, claims: dict[str, Any]) -> None:
    """Groups that the mapping does not name are left as they are."""
    claimed = _claimed(claims, configured().groups_claim)
    mapped = {ours for _, ours in configured().groups}
    granted = {ours for theirs, ours in configured().groups if theirs in claimed}
    user.groups.remove(*Group.objects.filter(name__in=mapped - granted))
    user.groups.add(*(Group.objects.get_or_create(name=name)[0] for name in sorted(granted)))


def _claimed(claims: Any, name: str) -> list[Any]:
    """A name with dots is a claim of its own, such as a URL, or else a path into one."""
    for step in [name] if name in claims else name.split("."):
        claims = claims.get(step) if isinstance(claims, dict) else None
    return claims if isinstance(claims, list) else [claims]
