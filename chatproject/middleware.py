from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from chatproject import health

HEALTH_CHECKS = {"/healthz": health.healthz, "/readyz": health.readyz}


class Front(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Health checks come ahead of the host check, since a load balancer calls by address."""
        view = HEALTH_CHECKS.get(request.path)
        return view(request) if view else None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """What is erased here must not live on in a browser's or a proxy's cache."""
        response.setdefault("Cache-Control", "no-store")
        return response
