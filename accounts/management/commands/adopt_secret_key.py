from typing import Any

from django.core.management import BaseCommand

from accounts import secret_key


class Command(BaseCommand):
    help = "Makes this process's secret key the installation's. Sign-ins, keys and two-factor codes are lost."

    def handle(self, **_: Any) -> None:
        secret_key.adopt()
        self.stdout.write("The key is adopted. Restart every process with it.")
