from datetime import date, timedelta

import pytest
from django.utils import timezone

from privacy.models import SubjectRequest

REGISTER = "/admin/privacy/subjectrequest/"
LONG_AGO = date(2020, 1, 31)


@pytest.fixture
def staff(client, root):
    client.force_login(root)
    return client


def test_the_register_shows_due_dates_and_marks_only_what_is_overdue(staff):
    late = SubjectRequest.objects.create(kind="access", received_on=LONG_AGO)
    answered = SubjectRequest.objects.create(kind="access", received_on=LONG_AGO, answered_on=LONG_AGO)
    fresh = SubjectRequest.objects.create(kind="access")

    page = staff.get(REGISTER).text

    assert "Feb. 29, 2020" in page
    assert page.count("<strong>Overdue</strong>") == 1
    for state, expected in {"overdue": [late], "open": [late, fresh], "answered": [answered]}.items():
        assert list(staff.get(REGISTER, {"state": state}).context["cl"].result_list) == expected


@pytest.mark.parametrize("kind", SubjectRequest.Kind.values)
def test_an_open_request_links_to_where_it_is_dealt_with(staff, ada, kind):
    response = staff.post(
        f"{REGISTER}add/", {"kind": kind, "user": ada.pk, "received_on": LONG_AGO}, follow=True
    )

    assert f'<td class="field-next_step"><a href="/admin/accounts/user/{ada.pk}/' in response.text


@pytest.mark.parametrize(
    ("dates", "reason"),
    [
        ({"received_on": timezone.localdate() + timedelta(days=2)}, "in the future"),
        ({"received_on": "9999-12-31"}, "in the future"),
        ({"received_on": LONG_AGO, "answered_on": "2019-01-01"}, "before the request was received"),
    ],
)
def test_impossible_dates_are_refused(staff, dates, reason):
    entry = SubjectRequest.objects.create(kind="access")

    for page in ("add/", f"{entry.pk}/change/"):
        assert reason in staff.post(REGISTER + page, {"kind": "access"} | dates).text
