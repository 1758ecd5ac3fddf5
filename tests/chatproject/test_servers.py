import sys

import pytest
from django.core.management import CommandError

from chatproject import servers


@pytest.mark.parametrize("package", ["uvicorn", "httptools", "websockets"])
def test_uvicorn_without_its_extra_says_what_to_install(monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)

    with pytest.raises(CommandError, match=r"steadychat\[uvicorn\]"):
        servers.load("uvicorn")
