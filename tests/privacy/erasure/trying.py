from django.utils import timezone

from privacy.erasure import scrub
from privacy.models import Scrub


def try_again():
    Scrub.objects.update(retry_at=None)
    scrub.scrub_if_due()
    state = Scrub.objects.earliest("requested_at")
    return "finished" if state.finished_at else state.obstacle


def waiting_since(period):
    Scrub.objects.update(requested_at=timezone.now() - period)
