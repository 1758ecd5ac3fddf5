import contextlib
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

_local = LocMemCache("while-redis-is-down", {})


def _forgiving(name: str) -> Callable[..., Any]:
    def method(self: RedisCache, *args: Any, **kwargs: Any) -> Any:
        try:
            return getattr(RedisCache, name)(self, *args, **kwargs)
        except RedisError:
            return getattr(_local, name)(*args, **kwargs)

    return method


class ForgivingRedisCache(RedisCache):
    """Without Redis each process counts failed sign-ins by itself, instead of letting nobody in."""

    add = _forgiving("add")
    get = _forgiving("get")
    set = _forgiving("set")
    delete = _forgiving("delete")

    def clear(self) -> None:
        """Only our own keys. Django's would empty a database that may be shared."""
        _local.clear()
        with contextlib.suppress(RedisError):  # what it holds expires within minutes anyway
            client = self._cache.get_client(write=True)
            for key in client.scan_iter(f"{self.key_prefix}:*"):
                client.delete(key)
