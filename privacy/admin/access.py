"""Who may open which of these pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.models import User
from accounts.reauthentication import View
from accounts.signed_in import user_of
from privacy.audit import Actor
from privacy.models import Channel

ANSWERING = ("export_user", "erase_user", "hold_user", "read_content", "erase_content")
OVERSEEING = (*ANSWERING, "consent_reading")


def has_any(request: HttpRequest, permissions: tuple[str, ...]) -> bool:
    return any(request.user.has_perm(f"privacy.{name}") for name in permissions)


class WayIn(admin.ModelAdmin):  # type: ignore[type-arg]
    """A list that a privacy permission opens for viewing, since the work that it allows starts there."""

    opened_by: tuple[str, ...]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return has_any(request, self.opened_by) or super().has_module_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return has_any(request, self.opened_by) or super().has_view_permission(request, obj)


def actor_of(request: HttpRequest) -> Actor:
    return Actor(Channel.ADMIN, user_of(request))


def may_act_on(request: HttpRequest, user: User) -> bool:
    return request.user.is_superuser or not user.is_superuser


def requires(permission: str) -> Callable[[View], View]:
    return lambda view: admin.site.admin_view(permission_required(permission, raise_exception=True)(view))


def on_a_user(view: View) -> View:
    """Gives the view the user whose id is in the address."""

    @wraps(view)
    def guarded(request: HttpRequest, pk: UUID, **arguments: Any) -> HttpResponseBase:
        if not may_act_on(request, user := get_object_or_404(User, pk=pk)):
            raise PermissionDenied
        return view(request, user, **arguments)

    return guarded
