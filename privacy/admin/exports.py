from uuid import UUID

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from accounts.models import User
from privacy.admin.access import actor_of, on_a_user, requires
from privacy.admin.layout import page
from privacy.pages import delivery


@requires("privacy.export_user")
@on_a_user
def export(request: HttpRequest, user: User) -> HttpResponse:
    if request.method == "POST":
        return delivery.ask(request, user.pk, actor_of(request))
    return page(
        request, "export", _("Export data"), person=user, **delivery.progress(user.pk, actor_of(request))
    )


@requires("privacy.export_user")
@require_GET
@on_a_user
def download(request: HttpRequest, user: User, export: UUID) -> StreamingHttpResponse:
    return delivery.download(user.pk, actor_of(request), export)
