"""Who may call, and what a page may load."""

from csp.constants import NONE, SELF

from chatproject import environment as env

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
