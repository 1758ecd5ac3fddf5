"""What a call costs in the ledger, by what came of it. Its prompt is estimated at 50 tokens."""

import asyncio

import pytest

from assistant.metering.tally import TokenTally
from assistant.models import Usage
from providers.base import ProviderError, Unreachable
from providers.events import Finish, TextDelta, TokenCount

TEXT, STOP = TextDelta("x" * 400), Finish("stop")


@pytest.mark.parametrize(
    ("events", "error", "rows"),
    [
        ([TEXT, TokenCount(11, 90), STOP], None, [(11, 90, False)]),
        ([TEXT, TokenCount(11, 90), TextDelta(""), STOP], None, [(11, 90, False)]),
        ([TokenCount(11, 0), TEXT, STOP], None, [(11, 100, True)]),
        ([TEXT, STOP], None, [(50, 100, True)]),
        ([TokenCount(11, 1), TEXT], ProviderError("provider_overloaded", ""), [(11, 100, True)]),
        ([TEXT, TokenCount(11, 90)], ProviderError("bad_response", ""), [(11, 90, False)]),
        ([], ProviderError("rate_limited", ""), [(0, 0, False)]),
        ([], ProviderError("stalled", ""), [(50, 0, True)]),
        ([], Unreachable("provider_unreachable", ""), []),
    ],
)
def test_a_count_is_exact_only_if_it_covers_the_output(transactional_db, ada, events, error, rows):
    call = Usage.objects.create(user=ada, input_tokens=50).pk

    async def run():
        tally = TokenTally(call)
        for event in events:
            await tally.add(event)
        await tally.close(error)

    asyncio.run(run())

    assert list(Usage.objects.values_list("input_tokens", "output_tokens", "estimated")) == rows
