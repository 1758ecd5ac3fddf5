"""Storing a huge message takes processor time, which PostgreSQL sees as an idle transaction."""

import pytest

from streams import log
from streams.batch import encode, pack
from streams.log.ending import Ending, end
from streams.models import Status
from tests.streams.engine import START, delta, open_stream
from tests.streams.locks import idle_milliseconds_allowed


def on_end(session, parts):
    return {"allowed": idle_milliseconds_allowed()}


@pytest.mark.postgres
@pytest.mark.parametrize("mebibytes", [0, 3])
def test_an_ending_gets_a_second_more_for_each_whole_mebibyte(transactional_db, ada, settings, mebibytes):
    settings.STREAMS = settings.STREAMS | {"on_end": f"{__name__}.on_end"}
    stream, usual = open_stream(ada), idle_milliseconds_allowed()
    frames = [START, *[delta("x" * 2**16)] * (16 * mebibytes + 8)]
    log.append(stream, tuple(pack(0, map(encode, frames))), Status.QUEUED)

    end(stream, Ending.canceled())

    assert log.fold(stream).metadata["allowed"] == usual + 1000 * mebibytes
    assert idle_milliseconds_allowed() == usual
