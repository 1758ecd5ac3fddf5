from conversations.removal import remove_conversation
from privacy.erasure.account import remove_account
from privacy.erasure.scrub import scrub_if_due


def run_jobs(kind):
    """Does in this process what a worker and its children would."""
    while job := kind.claim_next():
        kind.attempt(job.claim)
        kind.release(job)


def finish_deleting():
    run_jobs(remove_conversation)
    run_jobs(remove_account)
    scrub_if_due()
