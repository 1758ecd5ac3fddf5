import pytest
from django.utils import timezone

from streams.models import ENDINGS, Status, StreamSession
from tests.harness.client import Client


@pytest.mark.parametrize(
    ("before", "after", "is_legal"),
    [
        (Status.QUEUED, Status.STREAMING, True),
        (Status.QUEUED, Status.WAITING, False),
        (Status.STREAMING, Status.QUEUED, False),
        (Status.WAITING, Status.STREAMING, True),
        (Status.CANCELED, Status.STREAMING, False),
        (Status.CANCELED, Status.COMPLETE, False),
    ],
)
def test_a_session_changes_its_status_only_as_the_table_allows(ada, before, after, is_legal):
    Client(ada).send()
    StreamSession.objects.update(status=before, ended_at=timezone.now() if before in ENDINGS else None)

    moved = StreamSession.objects.all().move_to(after)

    assert (moved, StreamSession.objects.get().status) == ((1, after) if is_legal else (0, before))
