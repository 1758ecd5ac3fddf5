from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe


def logo_url() -> str:
    return reverse("logo") if settings.LOGO else static("icon.svg")


@require_safe
def logo(request: HttpRequest) -> HttpResponse:
    if not settings.LOGO:
        raise Http404
    kind, image = settings.LOGO
    # An SVG that is opened by itself could run script.
    headers = {
        "Cache-Control": "max-age=3600",
        "Content-Security-Policy": "sandbox; style-src 'unsafe-inline'",
    }
    return HttpResponse(image, content_type=kind, headers=headers)
