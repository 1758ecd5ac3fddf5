from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from accounts import restriction
from accounts.models import User
from assistant.admin import users
from privacy.admin import erasure, exports, holds
from privacy.admin.access import ANSWERING, WayIn, may_act_on

FLAGS = ("legal_hold", restriction.FIELD)

admin.site.unregister(User)


@admin.register(User)
class UserAdmin(WayIn, users.UserAdmin):
    opened_by = ANSWERING  # a request names its user
    list_display = (*users.UserAdmin.list_display, *FLAGS)
    list_filter = (*users.UserAdmin.list_filter, *FLAGS)
    readonly_fields = (*FLAGS, "notice_seen_at")
    fieldsets = (*(users.UserAdmin.fieldsets or ()), (_("Privacy"), {"fields": readonly_fields}))
    actions = (erasure.delete_selected,)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).filter(being_erased=False)

    def get_urls(self) -> list[URLPattern]:
        return [
            path("<uuid:pk>/export/", exports.export, name="accounts_user_export"),
            path("<uuid:pk>/export/<uuid:export>/", exports.download, name="accounts_user_download"),
            path("<uuid:pk>/erase/", erasure.erase, name="accounts_user_erase"),
            path("<uuid:pk>/holds/", holds.holds, name="accounts_user_holds"),
            *super().get_urls(),
        ]

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return request.user.has_perm("privacy.erase_user") and (obj is None or may_act_on(request, obj))

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        if user := self.get_object(request, object_id):
            return redirect("admin:accounts_user_erase", user.pk)
        raise Http404
