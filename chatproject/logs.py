"""One log format for our code and the libraries'. It holds no message content and no secrets."""

import io
import logging
import re
import traceback
from typing import Any, TextIO

import structlog
from structlog.typing import ExcInfo

from chatproject import environment as env

# A query may hold a search, and the address of a read-only link or an erasure's receipt is its secret.
PRIVATE_IN_URL = re.compile(r"(\?|/shared/|/settings/deleted/)\S+")


def write_traceback(output: TextIO, exc_info: ExcInfo) -> None:
    """Gives each exception's type and place, but not its text, which may quote anything."""
    error: BaseException | None = exc_info[1]
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        output.write(f"\n{type(error).__module__}.{type(error).__qualname__}, at:\n")
        output.write("".join(traceback.format_tb(error.__traceback__)))
        error = (
            error.exceptions[0]
            if isinstance(error, BaseExceptionGroup)
            else error.__cause__ or error.__context__
        )


def drop_quotations(record: logging.LogRecord) -> bool:
    """Libraries put into their messages an exception's text, further lines of state, and whole URLs."""
    if isinstance(record.msg, dict):  # one of our own, from structlog
        return True
    if isinstance(record.args, tuple):
        record.args = tuple(
            type(arg).__name__ if isinstance(arg, BaseException) else arg for arg in record.args
        )
    if isinstance(record.msg, BaseException):
        record.msg = type(record.msg).__name__
    record.msg, record.args = PRIVATE_IN_URL.sub(r"\1...", record.getMessage().partition("\n")[0]), ()
    return True


def _renderers() -> list[Any]:
    if env.choice("STEADYCHAT_LOG_FORMAT", ("text", "json")) == "text":
        return [structlog.dev.ConsoleRenderer(colors=False, exception_formatter=write_traceback)]
    return [structlog.processors.ExceptionRenderer(_traceback_as_text), structlog.processors.JSONRenderer()]


def _traceback_as_text(exc_info: ExcInfo) -> str:
    write_traceback(output := io.StringIO(), exc_info)
    return output.getvalue().strip()


def configure(own_packages: tuple[str, ...]) -> dict[str, Any]:
    """Sets structlog up, and returns the matching value for Django's LOGGING."""
    shared: list[Any] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper("iso"),
    ]
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *shared,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
        cache_logger_on_first_use=True,
    )
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {
            "plain": {
                "()": structlog.stdlib.ProcessorFormatter,
                "processors": [structlog.stdlib.ProcessorFormatter.remove_processors_meta, *_renderers()],
                "foreign_pre_chain": shared,
            }
        },
        "handlers": {
            "console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": [drop_quotations]}
        },
        "root": {"handlers": ["console"], "level": "WARNING"},
        "loggers": {
            **{app: {"level": "INFO"} for app in own_packages},
            "django": {"handlers": [], "level": "ERROR"},
            "django.security.DisallowedHost": {"level": "CRITICAL"},  # the response says what to change
            # These two report every retry during an outage, which we report once.
            "channels_redis": {"level": "CRITICAL"},
            "psycopg.pool": {"level": "ERROR"},
        },
    }
