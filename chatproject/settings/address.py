"""Everything that follows from the address that people open."""

from urllib.parse import urlsplit

from chatproject import environment as env

PUBLIC_URL = env.origin("STEADYCHAT_PUBLIC_URL")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    ALLOWED_HOSTS.append(_public.netloc.removesuffix(f":{_public.port}"))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SILENCED_SYSTEM_CHECKS = [
        "security.W005",  # HSTS for subdomains, and
        "security.W021",  # its preload list, bind hosts that are not ours
        "security.W008",  # the proxy redirects to HTTPS; probes and scrapers call this process without TLS
    ]
