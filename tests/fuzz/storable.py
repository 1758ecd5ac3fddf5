import json


def assert_storable(value):
    """As JSON in either database: no NUL, no half of a character, and no NaN."""
    stored = json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    assert b"\\u0000" not in stored.replace(b"\\\\", b"")
