import logging
import os
from typing import Any

from django.core.management import BaseCommand

from chatproject.doctor import backups, journal, machine, models, people, proxy, stores
from chatproject.doctor.findings import Check, Fine, Note, Problem, examine

SECONDS = 45  # an MCP server usually has 30 to start
MARKS = {Fine: "ok", Note: "note", Problem: "FIX"}
CHECKS: dict[str, Check] = {
    "Settings": machine.check_settings,
    "Database": stores.check_database,
    "Deletions": stores.check_deletions,
    "Redis": stores.check_redis,
    "Disk": machine.check_disk,
    "OCR": machine.check_ocr,
    "Journal": journal.check_journal,
    "Backups": backups.check_backups,
    "Accounts": people.check_administrator,
    "Privacy": people.check_controller,
    "Proxy": proxy.check_proxy,
    "Model": models.check_configured_model,
    "Providers": models.check_providers,
    "MCP servers": models.check_mcp_servers,
}


class Command(BaseCommand):
    help = "Checks the installation, and says what to fix. It exits with 1 if there is anything."

    def handle(self, **_: Any) -> None:
        logging.disable()
        problems = 0
        for subject, finding in examine(CHECKS, SECONDS):
            problems += isinstance(finding, Problem)
            self.stdout.write(f"{MARKS[type(finding)]:5} {subject:12} {finding.text}")
            self.stdout.flush()
        self.stdout.write(f"\nProblems to fix: {problems}." if problems else "\nNothing to fix.")
        self.stdout.flush()
        os._exit(bool(problems))  # without waiting for a check that hangs
