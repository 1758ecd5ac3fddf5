from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe

from assistant.admin import spreadsheet
from assistant.admin.charts import charts_of
from assistant.admin.layout import page
from assistant.admin.period import PeriodForm, presets
from assistant.models import Defaults, Usage
from plumbing.database import release_connection

may_view = permission_required("assistant.view_usage", raise_exception=True)


@may_view
@require_safe
def report(request: HttpRequest) -> HttpResponse:
    form = PeriodForm(request.GET)
    charts = charts_of(form.period) if form.is_valid() else {}
    return page(
        request, "usage", "Usage", form=form, presets=presets(), currency=Defaults.load().currency, **charts
    )


@may_view
@require_safe
def download(request: HttpRequest) -> HttpResponseBase:
    if not (form := PeriodForm(request.GET)).is_valid():
        return report(request)
    chunks = spreadsheet.chunks(form.period, Defaults.load().currency)
    headers = {
        "Content-Disposition": f'attachment; filename="usage-{form.period.first}-to-{form.period.last}.csv"'
    }
    release_connection()
    return StreamingHttpResponse(chunks, content_type="text/csv; charset=utf-8", headers=headers)


@admin.register(Usage)
class UsageAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """The report stands in for the list, and no call has a page."""

    def get_urls(self) -> list[URLPattern]:
        return [
            path("", self.admin_site.admin_view(report), name="assistant_usage_changelist"),
            path("csv/", self.admin_site.admin_view(download), name="assistant_usage_csv"),
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Usage | None = None) -> bool:
        return False
