from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpResponse, JsonResponse
from django.urls import path

from reports.models import Report
from steadychat.streams import Reading, StreamError, cursor_of, event_stream, open_session


class Credential(NamedTuple):
    user_id: int


@transaction.atomic
def start(request, name):
    report = Report.objects.create(owner=User.objects.get_or_create(username=name)[0])
    open_session(report.pk, report.owner_id, lane=str(report.pk))
    return HttpResponse(report.pk)


def watch(request, name, report):
    user = User.objects.get_or_create(username=name)[0]
    try:
        return event_stream(Credential(user.pk), Reading(report, cursor_of(request)))
    except StreamError as error:
        return JsonResponse(error.as_json(), status=404)


urlpatterns = [
    path("readyz", lambda _: HttpResponse()),
    path("<name>/", start),
    path(
        "<name>/<uuid:report>/",
        lambda _, name, report: JsonResponse({"parts": Report.objects.get(pk=report).parts}),
    ),
    path("<name>/<uuid:report>/stream/", watch),
]
