"""Works on a case through the admin's pages, and does the worker's share in this process."""

import uuid
from datetime import timedelta

from django.test import Client as Browser
from django.utils import timezone

from privacy.cases import context
from privacy.cases.items import key_of
from privacy.cases.job import work_on_case
from privacy.erasure.scrub import scrub_if_due
from privacy.models import Case, SubjectRequest
from tests.privacy.permits import permit_to_read
from tests.privacy.working import run_jobs


class Officer:
    def __init__(self, user, *, permit=True):
        self.user, self.request = user, SubjectRequest.objects.create(kind="erasure")
        self.url = f"/admin/privacy/subjectrequest/{self.request.pk}/case/"
        self.browser = Browser()
        self.browser.force_login(user)
        if permit:
            permit_to_read(user, case=self.request.pk)

    @property
    def case(self):
        return Case.objects.get(pk=self.request.pk)

    def get(self, page="", **query):
        return self.browser.get(self.url + page, query, follow=True)

    def post(self, where="", /, **data):
        return self.browser.post(self.url + where, data, follow=True)

    def search(self, *names):
        self.post(names="\n".join(names))
        run_jobs(work_on_case)
        return self.get()

    def finding(self, row):
        kind, pk = key_of(type(row), row.pk)
        return self.case.findings.filter(kind=kind, row=pk).first()

    def reasons(self, *rows):
        return [(finding := self.finding(row)) and finding.reason for row in rows]

    def tick(self, *rows):
        """Without rows, all that hold a name."""
        ids = [self.finding(row).pk for row in rows]
        return self.post("tick/", shown=ids, ticked=ids, then="" if rows else "hits")

    def confirm(self, task):
        return self.post(f"{task}/", version=self.case.version)

    def carry_out(self, task, *rows):
        self.tick(*rows)
        self.confirm(task)
        run_jobs(work_on_case)
        scrub_if_due()
        return self.get("receipt/").context["receipt"]


def erase_in_a_case(*rows):
    """For tests of what an erasure leaves. The case is claimed already, so no worker takes it."""
    job = {
        "status": "pending",
        "claim": uuid.uuid4(),
        "lease_expires_at": timezone.now() + timedelta(hours=1),
    }
    request = SubjectRequest.objects.create(kind="erasure")
    case = Case.objects.create(request=request, names="Nobody at all", task="erase", **job)
    context.add(case, [context.finding_for(case, key_of(type(row), row.pk), "named") for row in rows])
    case.findings.update(ticked=True)
    work_on_case.attempt(case.claim)
    return Case.objects.get(pk=case.pk)
