from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.http import HttpRequest

from accounts.models import Token, User


class TokenInline(admin.TabularInline):  # type: ignore[type-arg]
    model = Token
    fields = readonly_fields = ("name", "created_at")
    extra = 0

    def has_add_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):  # type: ignore[type-arg]
    list_display = ("username", "email", "is_active", "is_staff", "last_login")
    inlines = (TokenInline,)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """A bare cascade would leave other people's messages without their parents."""
        return False
