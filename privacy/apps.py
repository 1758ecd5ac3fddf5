from django.apps import AppConfig
from django.core import checks
from django.utils.module_loading import autodiscover_modules


class PrivacyConfig(AppConfig):
    name = "privacy"

    def ready(self) -> None:
        from privacy.checks import check_registry

        autodiscover_modules("privacy_rules")
        checks.register(check_registry, checks.Tags.models, "privacy")
