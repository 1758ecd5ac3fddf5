import uuid

import pytest

from accounts.models import User


def test_a_deactivated_account_looks_like_one_that_never_existed(client, ada, bob):
    User.objects.filter(pk=bob.pk).update(is_active=False)
    unknown = uuid.uuid4()

    answer = client.get("/accounts/closed/", {"id": [ada.pk, bob.pk, unknown]}).json()

    assert answer == {"closed": sorted([str(bob.pk), str(unknown)])}


@pytest.mark.parametrize("ids", [["ada"], [uuid.UUID(int=number) for number in range(51)]])
def test_a_name_or_too_many_ids_are_refused(client, ada, ids):
    assert client.get("/accounts/closed/", {"id": ids}).status_code == 400
