"""Who may call, and what a page may load."""

from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from chatproject import environment as env

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL := env.url("STEADYCHAT_PUBLIC_URL", ("http", "https")).rstrip("/"):
    _public = urlsplit(PUBLIC_URL)
    ALLOWED_HOSTS.append(_public.netloc.removesuffix(f":{_public.port}"))
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
    if _public.scheme == "https":
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")

# Never with credentials: another origin's page has to bring a token.
CORS_ALLOWED_ORIGINS = env.origins("STEADYCHAT_CORS_ORIGINS")
CORS_URLS_REGEX = "^/api/"
CORS_ALLOW_HEADERS = ["authorization", "content-type", "last-event-id", "user-agent"]
CORS_EXPOSE_HEADERS = ["retry-after"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
