import uuid
from types import SimpleNamespace

import pytest

from assistant.metering.call import MeteredCall
from providers.base import Unsupported
from providers.prompt import PromptMessage, Request
from steadychat.providers import Finish, Provider


class Plain(Provider):
    async def stream(self, request):
        yield Finish("stop")


async def test_a_provider_that_knows_no_controls_is_not_called_with_one_and_nothing_is_recorded():
    request = Request((PromptMessage("user", "Hi"),), stop=("END",))
    call = MeteredCall(uuid.uuid4(), SimpleNamespace(provider=Plain("m")), request, set())

    with pytest.raises(Unsupported, match="stop"):
        await call.run(handle=pytest.fail, write=pytest.fail)
