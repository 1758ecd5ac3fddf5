from django.core.asgi import get_asgi_application

django_application = get_asgi_application()

from steadychat.streams import with_runtime  # noqa: E402 - it needs the apps loaded

application = with_runtime(django_application)
