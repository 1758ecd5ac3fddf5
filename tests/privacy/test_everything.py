"""One user with something in every model: all of it is exported, and all of it is erased."""

import pytest
from django.conf import settings

from accounts.models import BrowserSession, User
from plumbing.privacy_registry import personal_rules, registry
from privacy.audit import COMMAND, Actor
from privacy.erasure.account import erase_user
from privacy.export.queue import request_export
from privacy.models import AuditEntry, Channel, Export
from tests.privacy.everything import export_of, fill_every_model, places_that_hold, unpacked

pytestmark = pytest.mark.django_db(transaction=True)


def test_the_filling_reaches_every_personal_model(ada):
    """A new model fails this until `fill_every_model` fills it, and so the two tests below cover it."""
    fill_every_model(ada, "quokka")

    assert [rule.name for rule in personal_rules() if not rule.rows(ada.pk).exists()] == []


def test_the_export_holds_all_of_it_and_no_secret_and_nothing_of_anyone_else(ada, bob):
    stored = fill_every_model(ada, "quokka")
    fill_every_model(bob, "wombat")
    colleague = User.objects.get(username="colleague")

    everything = unpacked(export_of(ada))

    assert [text for text in stored if text not in everything] == []
    session = BrowserSession.objects.get(user=ada)
    secrets = [ada.password, ada.tokens.get().digest, session.pk, session.session_data, settings.SECRET_KEY]
    secrets += [
        settings.PROVIDER_ACCESS["openai"]["api_key"],
        ada.emailaddress_set.get().emailconfirmation_set.get().key,
    ]
    others = ["wombat", "colleague", str(colleague.pk), str(bob.pk)]
    assert [text for text in secrets + others if text in everything] == []


def test_erasure_leaves_none_of_it_in_any_table_or_file_and_all_of_everyone_elses(ada, bob):
    fill_every_model(ada, "quokka")
    kept = fill_every_model(bob, "wombat")
    assert {"frames", "conversations_message", "django_admin_log"} <= places_that_hold("quokka")

    erase_user(ada.pk, COMMAND)

    assert places_that_hold("quokka") == set()
    tables = {
        place for form in (ada.pk.hex, str(ada.pk)) for place in places_that_hold(form) if "." not in place
    }
    assert tables == {"privacy_erasure", "privacy_auditentry"}  # the receipt, and its number
    everything = unpacked(export_of(bob))
    assert [text for text in kept if text not in everything] == []


def test_an_export_keeps_the_key_that_programs_know_for_a_channel(ada):
    request_export(ada.pk, Actor(Channel.SETTINGS, ada))

    for model in (AuditEntry, Export):
        [row] = registry[model].export(ada.pk)
        assert (row["door"], "channel" in row) == ("settings", False)
