"""docs/configuration.md describes everything that is read from the environment here."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from assistant.limits import LONGEST_BUDGET_SECONDS
from assistant.tools.mcp.config import read_servers
from chatproject import environment as env
from chatproject import languages, logs
from conversations.attachments.limits import FILE_BYTES

HOME = env.home()
SECRET_KEY = env.secret_key(HOME)
DEBUG = False
SITE_NAME = env.text("STEADYCHAT_NAME", "Steadychat")
LOGO = env.image("STEADYCHAT_LOGO")

# Replies

PROVIDERS = {
    "local": "assistant.providers.local.provider.LocalProvider",
    "openai": "assistant.providers.openai_chat.OpenAIChat",
    "openai-responses": "assistant.providers.openai_responses.OpenAIResponses",
    "anthropic": "assistant.providers.anthropic.Anthropic",
}
MODEL = env.model("STEADYCHAT_MODEL", "local:HuggingFaceTB/SmolLM2-360M-Instruct", PROVIDERS)
MODEL_IS_SET = bool(env.text("STEADYCHAT_MODEL"))
_openai = env.provider_access("OPENAI", "https://api.openai.com/v1")
PROVIDER_ACCESS = {
    "openai": _openai,
    "openai-responses": _openai,
    "anthropic": env.provider_access("ANTHROPIC", "https://api.anthropic.com"),
}
RETRIES = env.count("STEADYCHAT_RETRIES", 3, least=0, most=6)
AUTO_TITLE = env.flag("STEADYCHAT_AUTO_TITLE", default=True)
STALL_SECONDS = env.number("STEADYCHAT_STALL_SECONDS", 120, least=0.1)
LEASE_SECONDS = env.number("STEADYCHAT_LEASE_SECONDS", 5, least=1)
REPLY_SECONDS = env.count("STEADYCHAT_REPLY_SECONDS", 1800, most=LONGEST_BUDGET_SECONDS)
ASSISTANT_MIDDLEWARE = ["assistant.middleware.load_model", *env.names("STEADYCHAT_MIDDLEWARE")]

# Tools

_built_in = {
    "current_time": "assistant.tools.clock.current_time",
    "calculator": "assistant.tools.calculator.calculator",
    "task": "assistant.tools.task.Task",
}
TOOLS = [_built_in.get(name, name) for name in env.names("STEADYCHAT_TOOLS", _built_in)]
MAX_STEPS = env.count("STEADYCHAT_MAX_STEPS", 20, most=200)
MCP_SERVERS = read_servers(env.file_text("STEADYCHAT_MCP_CONFIG"))
APPROVAL_HOURS = env.number("STEADYCHAT_APPROVAL_HOURS", 24, least=0.001)

# Streams

STREAMS: dict[str, Any] = {
    "message_model": "conversations.Message",
    "producer": "assistant.turn.produce",
    "access": "conversations.access.may_watch",
    "credentials": "accounts.credentials.still_good",
    "lock_owner": "conversations.replies.lock_conversation_of",
    "on_pause": "conversations.replies.call_attention",
    "on_close": "assistant.tools.closing.closing_frames",
    "on_end": "assistant.ending.settle_reply",
    "periodic_jobs": {
        "accounts.sessions.clear_expired": 3600,
        "assistant.approvals.expire": 30,
        "assistant.budgets.release_orphans": 60,
        "assistant.usage.settle_abandoned": 60,
        "conversations.search.upkeep.purge_indexes": 600,
        "conversations.attachments.discarding.delete_discarded": 60,
        "conversations.attachments.discarding.expire_unsent": 3600,
        "privacy.erasure.account.resume_abandoned": 600,
        "privacy.export.builder.build_exports": 2,
        "privacy.export.queue.expire_exports": 600,
        "privacy.retention.apply_retention": 600,
    },
    "lease_seconds": LEASE_SECONDS,
    "max_running": env.count("STEADYCHAT_MAX_REPLIES", 1000),
    "max_per_user": env.count("STEADYCHAT_MAX_REPLIES_PER_USER", 8),
    "max_per_lane": env.count("STEADYCHAT_MAX_REPLIES_PER_CONVERSATION", 16),
    "max_queued": env.count("STEADYCHAT_MAX_QUEUED", 1000),
    "keep_frames_hours": env.number("STEADYCHAT_KEEP_FRAMES_HOURS", 24, least=24),
}

# Privacy

RETENTION_DAYS = env.count("STEADYCHAT_RETENTION_DAYS", 0, least=0, most=36_500)
ERASURE_LEDGER = Path(env.text("STEADYCHAT_ERASURE_LEDGER") or HOME / "erasure-ledger.txt").expanduser()
PRIVACY_NOTICE = env.file_text("STEADYCHAT_PRIVACY_NOTICE")
PRIVACY_STATEMENT = {
    "controller": env.text("STEADYCHAT_CONTROLLER"),
    "contact": env.text("STEADYCHAT_PRIVACY_CONTACT"),
    "purposes": env.text(
        "STEADYCHAT_PURPOSES",
        "To answer your messages, to keep your conversations, and to secure your account.",
    ),
    "recipients": env.text("STEADYCHAT_OTHER_RECIPIENTS"),
    "authority": env.text("STEADYCHAT_SUPERVISORY_AUTHORITY"),
    "automated_decisions": env.text(
        "STEADYCHAT_AUTOMATED_DECISIONS",
        "A model writes the replies. This service decides nothing about you.",
    ),
    "transfer_safeguards": env.text("STEADYCHAT_TRANSFER_SAFEGUARDS"),
}

# Storage

DATABASES = {"default": env.database(HOME, LEASE_SECONDS)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
STORAGES = {
    "default": env.file_storage(HOME),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

if REDIS_URL := env.url("REDIS_URL", ("redis", "rediss", "unix")):
    # The pub/sub layer stores nothing in Redis, so there is nothing there to erase.
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [REDIS_URL], "prefix": f"steadychat{urlsplit(REDIS_URL).path}"},
        }
    }
    CACHES = {
        "default": {
            "BACKEND": "chatproject.cache.ForgivingRedisCache",
            "LOCATION": REDIS_URL,
            "KEY_PREFIX": "steadychat",
            "OPTIONS": {"socket_timeout": 0.5, "socket_connect_timeout": 0.5},
        }
    }

# The web

INSTALLED_APPS = [
    "chatproject",
    "privacy",
    "assistant",
    "conversations",
    "streams",
    "accounts",
    "allauth",
    "allauth.account",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "chatproject.middleware.Front",
    "corsheaders.middleware.CorsMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "privacy.notice.NoticeFirst",
]
ROOT_URLCONF = "chatproject.urls"
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 2**20  # holds the longest message even if JSON escapes all of it
BODY_LIMITS = {"/api/attachments/": FILE_BYTES}  # the routes that take more, as a file
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LOCALE_PATHS = [Path(env.text("STEADYCHAT_LOCALE") or HOME / "locale").expanduser().absolute()]
LANGUAGES = languages.offered(LOCALE_PATHS[0])

# A wheel carries the pages inside this package. A checkout has them at its top.
_package = Path(__file__).parent
_pages = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_pages / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "chatproject.context.site",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_pages / "static" / "dist"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0
SERVESTATIC_IMMUTABLE_FILE_TEST = r"^/static/chunks/"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.authentication.TokenAuthentication",
        "accounts.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["chatproject.api.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "chatproject.api.AlwaysJSON",
    "EXCEPTION_HANDLER": "chatproject.errors.api_error",
}

# Sign-in

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_ENGINE = "accounts.sessions"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ALLAUTH_TRUSTED_PROXY_COUNT = env.count("STEADYCHAT_PROXIES", 0, least=0)

# Security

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

LOGGING = logs.configure()
