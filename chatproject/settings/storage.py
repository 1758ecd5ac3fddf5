"""The database, files and Redis."""

from urllib.parse import urlsplit

from chatproject import environment as env
from chatproject.environment.storage import backup_folder, database, file_storage, journal_place
from chatproject.settings.base import HOME, LEASE_SECONDS

DATABASES = {"default": database(HOME, LEASE_SECONDS)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
STORAGES = {
    "default": file_storage(HOME),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
JOURNAL = journal_place(HOME)
BACKUPS = backup_folder()
BACKUP_HOURS = env.count("STEADYCHAT_BACKUP_HOURS", 24, most=8760)
BACKUPS_KEPT = env.count("STEADYCHAT_BACKUPS_KEPT", 7)
STORAGE_MIB_PER_USER = env.count("STEADYCHAT_STORAGE_MIB_PER_USER", 5120)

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
            "KEY_FUNCTION": "accounts.counters.hash_cache_key",
            "OPTIONS": {"socket_timeout": 0.5, "socket_connect_timeout": 0.5},
        }
    }
