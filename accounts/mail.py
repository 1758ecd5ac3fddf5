from threading import Thread

import structlog
from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

logger = structlog.get_logger(__name__)


def is_set_up() -> bool:
    return bool(settings.EMAIL_HOST)


def compose(template: str, recipient: str, **context: object) -> EmailMessage:
    """A template's first line is the subject."""
    text = render_to_string(f"accounts/mail/{template}.txt", {"site_name": settings.SITE_NAME, **context})
    subject, _, body = text.strip().partition("\n")
    return EmailMessage(subject, body.strip(), to=[recipient])


def send(message: EmailMessage) -> bool:
    try:
        return bool(message.send())
    except (OSError, ValueError) as error:
        logger.error("mail_not_sent", error=type(error).__name__)  # its text may hold the address
        return False


def send_in_background(message: EmailMessage) -> None:
    Thread(target=send, args=[message]).start()
