import json
import sys
import threading

import pytest
from django.db.migrations.recorder import MigrationRecorder

from assistant.models import ChatModel, Endpoint
from chatproject.doctor import machine, models, proxy, stores
from chatproject.doctor.findings import Fine, Problem, examine
from privacy.models import Scrub
from tests.harness.ports import free_port


def problems(check):
    return [finding.text for finding in check() if isinstance(finding, Problem)]


def test_a_sound_installation_has_nothing_to_fix(site, provider):
    doctor = site.start("doctor")
    provider.next_call().list_models("scripted")

    assert doctor.popen.wait() == 0, doctor.output
    assert "takes writes" in doctor.output
    assert "set STEADYCHAT_CONTROLLER and STEADYCHAT_PRIVACY_CONTACT" in doctor.output
    assert doctor.output.endswith("Nothing to fix.\n")


def test_every_fault_is_named_with_its_setting_and_no_secret(site, tmp_path):
    closed = f"127.0.0.1:{free_port()}"
    site.env |= {
        "DATABASE_URL": f"postgres://ada:hunter2@{closed}/chat",
        "REDIS_URL": f"redis://:hunter2@{closed}",
        "OPENAI_BASE_URL": f"http://{closed}/v1?key=hunter2",
        "STEADYCHAT_PUBLIC_URL": f"https://{closed}",
        "STEADYCHAT_JOURNAL": "/dev/null/journal",
    }

    result = site.run("doctor")

    to_fix = "".join(line for line in result.stdout.splitlines() if line.startswith("FIX"))
    assert (result.returncode, result.stderr) == (1, "")
    for named in (
        "DATABASE_URL",
        "refused",
        "REDIS_URL",
        "OPENAI_BASE_URL",
        "_PROXIES",
        "PUBLIC_URL",
        "/dev/null/journal",
    ):
        assert named in to_fix
    assert "hunter2" not in result.stdout


@pytest.mark.sqlite
def test_a_provider_of_the_admin_and_an_mcp_server_are_tried(site, provider, tmp_path):
    endpoint = Endpoint.objects.create(
        name="lab", protocol="openai", base_url=provider.url, api_key="hunter2"
    )
    ChatModel.objects.create(endpoint=endpoint, name="large")
    config = tmp_path / "mcp.json"
    config.write_text(json.dumps({"mcpServers": {"notes": {"command": str(tmp_path / "missing")}}}))
    site.env |= {"STEADYCHAT_MCP_CONFIG": str(config), "STEADYCHAT_MODEL": "local:some/model"}

    doctor = site.start("doctor")
    provider.next_call().refuse(401, "hunter2 is wrong")

    assert doctor.popen.wait() == 1
    lab, notes = [line for line in doctor.output.splitlines() if line.startswith("FIX")]
    assert ("lab: " in lab, "key" in lab, "notes: " in notes) == (True, True, True)
    assert "hunter2" not in doctor.output


def test_a_pending_migration_is_found(db):
    assert problems(stores.check_database) == []

    MigrationRecorder.Migration.objects.filter(app="streams").delete()

    assert problems(stores.check_database) == ["Migrations are pending: run `steadychat migrate`."]


def test_a_silent_provider_is_given_up(provider, settings, monkeypatch):
    settings.PROVIDER_ACCESS = {"openai": {"base_url": provider.url}}
    monkeypatch.setattr(models, "PROVIDER_SECONDS", 0.05)

    assert "No answer" in problems(models.check_configured_model)[0]


def test_a_disk_that_is_nearly_full_is_a_problem(monkeypatch):
    monkeypatch.setattr(machine, "LEAST_FREE_BYTES", 2**62)

    assert "make room, or change STEADYCHAT_HOME" in problems(machine.check_disk)[0]


def test_missing_ocr_is_noted_with_how_to_get_it(monkeypatch):
    assert "extra" not in next(machine.check_ocr()).text
    monkeypatch.setitem(sys.modules, "rapidocr", None)

    assert "`ocr` extra" in next(machine.check_ocr()).text


def test_a_scrub_that_is_overdue_is_a_problem(db):
    Scrub.objects.create(obstacle="in_use")
    assert problems(stores.check_deletions) == []
    Scrub.objects.update(requested_at="2020-01-01T00:00Z")

    assert "nobody is chatting" in problems(stores.check_deletions)[0]
    Scrub.objects.update(finished_at="2020-01-01T00:00Z")
    assert "over a day ago" in str(*stores.check_deletions())


def test_a_proxy_needs_a_public_url(settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1

    assert "set STEADYCHAT_PUBLIC_URL" in problems(proxy.check_proxy)[0]


def test_a_check_that_hangs_or_breaks_hides_no_other():
    release = threading.Event()
    checks = {
        "hangs": lambda: release.wait() and [],
        "breaks": lambda: int("hunter2"),
        "fine": lambda: [Fine("")],
    }

    found = dict(examine(checks, 0.5))
    release.set()

    assert "No answer" in found["hangs"].text
    assert (found["breaks"], found["fine"]) == (Problem("The check failed with ValueError."), Fine(""))
