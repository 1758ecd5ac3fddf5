"""Apps, middleware, pages and the API."""

from pathlib import Path

from chatproject import environment as env
from chatproject import languages
from chatproject.settings.base import HOME, OWN_APPS
from chatproject.settings.sign_in import SIGN_IN_APPS
from conversations.attachments.limits import FILE_BYTES
from conversations.imports.limits import UPLOAD_BYTES

INSTALLED_APPS = [
    *OWN_APPS,
    *SIGN_IN_APPS,
    "drf_spectacular_sidecar",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    *env.apps("STEADYCHAT_APPS"),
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
    "privacy.auditing.acting.remember_request",
    "chatproject.middleware.require_journal",
]
METRICS_TOKEN = env.text("STEADYCHAT_METRICS_TOKEN")
ROOT_URLCONF = "chatproject.urls"
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 2**20  # holds the longest message even if JSON escapes all of it
# The routes that take more, as a file.
BODY_LIMITS = {"/api/attachments/": FILE_BYTES, "/api/imports/": UPLOAD_BYTES}
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LOCALE_PATHS = [Path(env.text("STEADYCHAT_TRANSLATIONS") or HOME / "locale").expanduser().absolute()]
LANGUAGES = languages.offered(LOCALE_PATHS[0])

# A wheel carries the pages inside this package. A checkout has them at its top.
_package = Path(__file__).parents[1]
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
    # A light stand-in. chatproject.schema.inspector adds the real one when the document is asked for.
    "DEFAULT_SCHEMA_CLASS": "rest_framework.schemas.inspectors.ViewInspector",
}
SPECTACULAR_SETTINGS = {
    "OAS_VERSION": "3.1.0",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],  # an enum stays where it is used, and needs no name
}
