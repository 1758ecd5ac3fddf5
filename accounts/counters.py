from django.utils.crypto import salted_hmac


def disguise(key: str, prefix: str, version: int) -> str:
    """allauth's cache keys spell out network addresses and users' ids, which the database must not keep."""
    return salted_hmac("accounts.counters", f"{prefix}:{version}:{key}", algorithm="sha256").hexdigest()
