from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_GET

from accounts.reauthentication import after_signing_in_again
from accounts.signed_in import user_of
from privacy.audit import Actor
from privacy.export.queue import KEPT_DAYS
from privacy.models import Channel
from privacy.pages import delivery


@after_signing_in_again("settings-export")
def own_exports(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    actor = Actor(Channel.SETTINGS, user)
    if request.method == "POST":
        return delivery.ask(request, user.pk, actor)
    return render(request, "settings/export.html", delivery.progress(user.pk, actor) | {"days": KEPT_DAYS})


@require_GET
@after_signing_in_again("settings-export")
def download_own(request: HttpRequest, export: UUID) -> HttpResponseBase:
    user = user_of(request)
    actor = Actor(Channel.SETTINGS, user)
    return delivery.download(delivery.find(user.pk, actor, export), actor)
