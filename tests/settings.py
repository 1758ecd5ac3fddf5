"""The product's settings, on a throwaway installation. TEST_DATABASE=postgres adds PostgreSQL and Redis."""

import atexit
import os
import shutil
import tempfile

from tests.harness.daemons import Postgres, Redis
from tests.harness.site import bare_environment

_home = tempfile.mkdtemp(prefix="steadychat-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)

TEST_DAEMONS = (Postgres(fsync=False), Redis()) if os.environ.get("TEST_DATABASE") == "postgres" else ()
TEST_ENVIRONMENT = {
    "STEADYCHAT_HOME": _home,
    "STEADYCHAT_MODEL": "openai:scripted",
    "STEADYCHAT_AUTO_TITLE": "false",
    "STEADYCHAT_RETRIES": "0",
    "OPENAI_BASE_URL": "http://127.0.0.1:9/v1",
    "OPENAI_API_KEY": "the-provider-key",
    "DATABASE_URL": TEST_DAEMONS[0].url if TEST_DAEMONS else "",
    "REDIS_URL": TEST_DAEMONS[1].url if TEST_DAEMONS else "",
}

for _name in os.environ.keys() - bare_environment().keys() - {"DJANGO_SETTINGS_MODULE"}:
    del os.environ[_name]
os.environ |= TEST_ENVIRONMENT | {"DJANGO_ALLOW_ASYNC_UNSAFE": "true"}  # Playwright keeps a loop running
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its threads spin, on cores that other tests need

from chatproject.settings import *  # noqa: E402, F403
from chatproject.settings import DATABASES  # noqa: E402

# Each test client would list every static file anew. Real servers serve them.
SERVESTATIC_USE_FINDERS = SERVESTATIC_USE_STATIC_ROOT = False

if not TEST_DAEMONS:  # a file, so that real processes can share it
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}
