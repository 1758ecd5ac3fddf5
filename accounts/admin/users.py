"""Only superusers hand out power, whichever permissions other staff have."""

from copy import deepcopy
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from accounts.admin import recovery
from accounts.models import Token, User

POWERS = ("is_staff", "is_superuser", "groups", "user_permissions")
HELP = {
    "unconfirmed_email": _(
        "The user entered this. If you know that it is theirs, copy it into the field above."
    ),
    "is_active": _(
        "Untick this to sign the user out and block their sign-in. If you tick it again they can sign in, "
        "but their old API tokens, invitations and reset links stay revoked."
    ),
}


class TokenInline(admin.TabularInline):  # type: ignore[type-arg]
    model = Token
    fields = readonly_fields = ("name", "created_at", "expires_at")
    extra = 0

    def has_add_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):  # type: ignore[type-arg]
    list_display: tuple[str, ...] = ("username", "email", "is_active", "is_staff", "last_login")
    inlines = (TokenInline,)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> Any:
        """Whoever changes an address can have a reset link sent to it."""
        always = (*self.readonly_fields, "unconfirmed_email")
        if request.user.is_superuser:
            return always
        guards_address = obj and not recovery.may_recover(request, obj)
        return (*always, *POWERS, *(["email"] if guards_address else []))

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        fieldsets: Any = deepcopy(super().get_fieldsets(request, obj))
        if settings.SSO_ONLY:
            fieldsets[0][1]["fields"] = ["username"]
        if obj and obj.unconfirmed_email:
            fieldsets[1][1]["fields"] += ("unconfirmed_email",)
        return fieldsets

    def get_form(self, *args: Any, **kwargs: Any) -> Any:
        return super().get_form(*args, help_texts=HELP, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if "email" in form.changed_data:
            obj.unconfirmed_email = ""
        super().save_model(request, obj, form, change)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(recovery.recover)
        return [path("<uuid:pk>/recover/", view, name="accounts_user_recover"), *super().get_urls()]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        context["may_recover"] = context["original"] and recovery.may_recover(request, context["original"])
        return super().render_change_form(request, context, *args, **kwargs)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return not settings.SSO_ONLY and super().has_add_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """Staff cannot rename or lock out those who oversee them."""
        is_colleague = obj is not None and obj != request.user and (obj.is_staff or obj.is_superuser)
        return request.user.is_superuser if is_colleague else super().has_change_permission(request, obj)

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        """Whoever sets a password can sign in with it, and read all that its owner can."""
        if settings.SSO_ONLY or not request.user.is_superuser:
            raise PermissionDenied
        return super().user_change_password(request, id, form_url)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """A bare cascade would leave other people's messages without their parents."""
        return False


admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return request.user.is_superuser
