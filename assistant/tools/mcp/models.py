import uuid

from django.contrib.auth.models import Group
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from accounts import sealing
from assistant.tools.mcp.config import MOST_SECONDS, Server

TOOL_NAMES = "Tools' names as the server has them, with spaces between, or * for all."


class McpServer(models.Model):
    """A server that is reached over HTTP. One that is a command can come only from the operator's file."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.SlugField(unique=True, max_length=30, help_text="Models know its tools as NAME__TOOL.")
    url = models.CharField("URL", max_length=500)
    sealed_key = models.TextField(blank=True, editable=False)
    enabled = models.BooleanField(default=True)
    for_everyone = models.BooleanField(default=True, help_text="Otherwise only for the groups below.")
    groups = models.ManyToManyField(Group, blank=True, related_name="+")

    without_approval = models.CharField(max_length=4000, blank=True, help_text=TOOL_NAMES)
    safe_to_repeat = models.CharField(max_length=4000, blank=True, help_text=TOOL_NAMES)
    call_seconds = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(MOST_SECONDS)]
    )
    output_characters = models.PositiveIntegerField(null=True, blank=True, validators=[MinValueValidator(1)])

    class Meta:
        app_label = "assistant"
        verbose_name = "MCP server"

    def __str__(self) -> str:
        return self.name

    @property
    def api_key(self) -> str | None:
        """None if it was sealed with another secret key."""
        return sealing.unseal(self.sealed_key)

    @api_key.setter
    def api_key(self, key: str) -> None:
        self.sealed_key = sealing.seal(key)

    def as_server(self) -> Server:
        return Server(
            name=self.name,
            url=self.url,
            headers={"Authorization": f"Bearer {key}"} if (key := self.api_key) else {},
            without_approval=tuple(self.without_approval.replace(",", " ").split()),
            safe_to_repeat=tuple(self.safe_to_repeat.replace(",", " ").split()),
            call_seconds=self.call_seconds,
            output_characters=self.output_characters,
        )
