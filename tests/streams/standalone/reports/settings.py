SECRET_KEY = "for a test"
ALLOWED_HOSTS = ["127.0.0.1"]
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "reports", "streams"]
ROOT_URLCONF = "reports.urls"
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": "reports.sqlite3",
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "init_command": "PRAGMA journal_mode=WAL"},
    }
}
STREAMS = {
    "message_model": "reports.Report",
    "producer": "reports.jobs.produce",
    "access": "reports.jobs.may_watch",
    "credentials": "reports.jobs.still_good",
    "lease_seconds": 2,
}
