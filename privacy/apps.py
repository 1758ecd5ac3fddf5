from django.apps import AppConfig
from django.contrib import admin
from django.core import checks
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules


class PrivacyConfig(AppConfig):
    name = "privacy"

    def ready(self) -> None:
        from plumbing.sqlite.rewrite import interrupt_rewrites
        from privacy.auditing import deletions, grants, recovery  # noqa: F401 - they connect receivers
        from privacy.checks import check_registry
        from privacy.erasure.statistics import keep_out_of_statistics
        from privacy.export import stale  # noqa: F401 - it connects a receiver

        autodiscover_modules("privacy_rules")
        autodiscover_modules("decisions")
        admin.autodiscover()  # which the admin's own app does only later
        deletions.watch_admin()
        checks.register(check_registry, checks.Tags.models, "privacy")
        connection_created.connect(interrupt_rewrites)
        post_migrate.connect(keep_out_of_statistics, sender=self)
