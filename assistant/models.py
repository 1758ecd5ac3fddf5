"""Money is in billionths of the installation's currency, since SQLite adds only integers exactly."""

import uuid
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from accounts import sealing
from conversations.models import Message, SingleRow
from streams.models import StreamSession

BILLION = 10**9
INSTRUCTIONS_CHARACTERS = 20_000
FOR_EVERYONE = "Ticking a group below turns this off, so that only the ticked groups may use it."
TOOL_NAMES = "Tools' names as the server has them, with spaces between, or * for all."


def money_field(help_text: str, *, optional: bool = False) -> "models.DecimalField[Any, Any]":
    return models.DecimalField(
        max_digits=10,
        decimal_places=4,
        validators=[MinValueValidator(0)],
        help_text=help_text,
        **({"null": True, "blank": True} if optional else {"default": Decimal(0)}),
    )


class Keyed(models.Model):
    """A server whose key is stored encrypted."""

    sealed_key = models.TextField(blank=True, editable=False)

    class Meta:
        abstract = True

    @property
    def api_key(self) -> str | None:
        """None if it was sealed with another secret key."""
        return sealing.unseal(self.sealed_key)

    @api_key.setter
    def api_key(self, key: str) -> None:
        self.sealed_key = sealing.seal(key)


class Endpoint(Keyed):
    """A provider's server, and the key to it."""

    class Protocol(models.TextChoices):
        CHAT = "openai", "OpenAI Chat Completions, and compatible servers"
        RESPONSES = "openai-responses", "OpenAI Responses"
        ANTHROPIC = "anthropic", "Anthropic Messages"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.SlugField(unique=True, help_text="Its models are known in the API as NAME:MODEL.")
    protocol = models.CharField(max_length=20, choices=Protocol)
    base_url = models.CharField("URL", max_length=500)

    class Meta:
        verbose_name = "provider"

    def __str__(self) -> str:
        return self.name


class ChatModel(models.Model):
    """A provider's model. One without a provider is the one in STEADYCHAT_MODEL, and its name is that."""

    class Effort(models.TextChoices):
        NONE = "none"
        MINIMAL = "minimal"
        LOW = "low"
        MEDIUM = "medium"
        HIGH = "high"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    endpoint = models.ForeignKey(
        Endpoint, models.CASCADE, null=True, verbose_name="provider", related_name="chat_models"
    )
    name = models.CharField(max_length=200, help_text="As the provider knows it.")
    label = models.CharField(max_length=100, blank=True, help_text="What users see, if not its name.")
    enabled = models.BooleanField(default=True)
    for_everyone = models.BooleanField(default=True, help_text=FOR_EVERYONE)
    groups = models.ManyToManyField(Group, blank=True, related_name="+")

    context_tokens = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(512)],
        help_text="Older messages are summarised as a conversation nears this.",
    )
    max_output_tokens = models.PositiveIntegerField(null=True, blank=True, validators=[MinValueValidator(16)])
    free = models.BooleanField(
        default=False, db_default=False, help_text="It costs nothing, so no budget limits it."
    )
    input_price = money_field("For a million tokens.")
    output_price = money_field("For a million tokens.")
    cache_read_price = money_field(
        "For a million tokens from the provider's prompt cache. "
        "Empty for the input price, or a tenth of it with the Anthropic protocol.",
        optional=True,
    )
    cache_write_price = money_field(
        "For a million tokens that go into that cache. "
        "Empty for the input price, or a quarter more with the Anthropic protocol.",
        optional=True,
    )

    sees_images = models.BooleanField(default=False)
    calls_tools = models.BooleanField(default=False)
    prefill = models.BooleanField(
        default=False, help_text="Tick this if the model can continue a partial answer."
    )
    starts_in_reasoning = models.BooleanField(
        default=False, help_text="Tick this if its replies show their reasoning, up to a closing think tag."
    )

    temperature = models.FloatField(
        null=True, blank=True, validators=[MinValueValidator(0), MaxValueValidator(2)]
    )
    reasoning_effort = models.CharField(max_length=7, choices=Effort, blank=True)

    class Meta:
        verbose_name = "model"
        constraints = [models.UniqueConstraint(name="one_model_per_name", fields=["endpoint", "name"])]

    def __str__(self) -> str:
        return f"{self.endpoint}:{self.name}" if self.endpoint else self.name

    def clean(self) -> None:
        """Also checks the name, since a form without the provider's field leaves that constraint out."""
        namesakes = ChatModel.objects.filter(endpoint=self.endpoint_id, name=self.name).exclude(pk=self.pk)
        if self.endpoint_id and not self._state.adding and namesakes.exists():
            raise ValidationError("This provider has a model of that name already.")
        prices = (self.input_price, self.output_price)
        if self.free and any(prices):
            raise ValidationError("A free model has no prices. Set them to 0, or untick “Free”.")
        if any(prices) and not all(prices):
            raise ValidationError("Enter both the input price and the output price.")


class Defaults(SingleRow):
    """The one row of what holds for everyone."""

    system_prompt = models.TextField(blank=True, max_length=50_000)
    default_model = models.ForeignKey(ChatModel, models.SET_NULL, null=True, blank=True, related_name="+")
    monthly_budget = money_field(
        "For each user who has none of their own. Empty for no limit.", optional=True
    )
    currency = models.CharField(max_length=8, default="USD", help_text="Shown beside all prices and budgets.")

    class Meta:
        verbose_name = verbose_name_plural = "defaults"

    def __str__(self) -> str:
        return "Defaults"


class Preferences(models.Model):
    """What a user wants of every model, in the conversations that are theirs alone."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="preferences"
    )
    instructions = models.TextField(blank=True, max_length=INSTRUCTIONS_CHARACTERS)
    recall = models.BooleanField(default=True, help_text="Models may look into earlier conversations.")

    def __str__(self) -> str:
        return "Preferences"

    @classmethod
    def of(cls, user: uuid.UUID) -> "Preferences":
        return cls.objects.filter(user=user).first() or cls(user_id=user)


class SavedAssistant(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="saved_assistants")
    name = models.CharField(max_length=100)
    instructions = models.TextField(max_length=INSTRUCTIONS_CHARACTERS)
    model = models.CharField(max_length=400, blank=True, help_text="Empty for each user's default.")
    group = models.ForeignKey(
        Group, models.SET_NULL, null=True, blank=True, related_name="+", help_text="Who else may use it."
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Assistant {self.pk}"


class Budget(models.Model):
    """A user's own monthly budget, in place of the default."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="budget"
    )
    monthly = money_field("Empty for no limit.", optional=True)

    def __str__(self) -> str:
        """Without the user, since the admin's log keeps this."""
        return "Monthly budget"

    @classmethod
    def limit_of(cls, user: uuid.UUID, defaults: Defaults | None = None) -> int | None:
        """The user's own budget or else the default one, in billionths. None for no limit."""
        own = cls.objects.filter(user=user).first()
        budget = own.monthly if own else (defaults or Defaults.load()).monthly_budget
        return None if budget is None else int(budget * BILLION)


class Reservation(models.Model):
    """Part of a budget that a call under way may still spend."""

    reply = models.UUIDField(primary_key=True, help_text="For a title or a summary, the call's own id.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    amount = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"Reservation for {self.reply}"


class Usage(models.Model):
    """One call to a provider, written before it is made. It belongs to the user, and outlives the reply."""

    class Purpose(models.TextChoices):
        REPLY = "reply"
        TITLE = "title"
        SUMMARY = "summary"
        TEST = "test"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False, related_name="+")
    purpose = models.CharField(max_length=7, choices=Purpose, default=Purpose.REPLY)
    reply = models.ForeignKey(Message, models.SET_NULL, null=True, blank=True, related_name="calls")
    bytes_before = models.PositiveIntegerField(default=0, help_text="How much of the reply there was.")
    provider = models.CharField(max_length=300)
    model = models.CharField(max_length=500)
    host = models.CharField(
        max_length=300, blank=True, help_text="Who got the prompt; empty for this server."
    )
    input_tokens = models.PositiveBigIntegerField()
    output_tokens = models.PositiveBigIntegerField(default=0)
    cache_read_tokens = models.PositiveBigIntegerField(db_default=0, default=0, help_text="Of the input.")
    cache_write_tokens = models.PositiveBigIntegerField(db_default=0, default=0, help_text="Of the input.")
    estimated = models.BooleanField(default=True)
    input_price = money_field("For a million tokens, at the time.")
    output_price = money_field("For a million tokens, at the time.")
    cache_read_price = money_field("Likewise. Empty for the input price.", optional=True)
    cache_write_price = money_field("Likewise. Empty for the input price.", optional=True)
    cost = models.PositiveBigIntegerField(null=True, blank=True, help_text="Empty until it is settled.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "usage"
        default_permissions = ("view",)
        indexes = [
            models.Index(name="usage_of_user", fields=["user", "created_at"]),
            models.Index(name="unsettled_usage", fields=["created_at"], condition=models.Q(cost=None)),
        ]

    def __str__(self) -> str:
        return f"Call {self.pk}"


class ProviderFailure(models.Model):
    """A call that failed or hung. It leads to no user, and holds none of the provider's own words."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    endpoint = models.ForeignKey(Endpoint, models.CASCADE, null=True, related_name="failures")
    provider = models.CharField(max_length=300)
    model = models.CharField(max_length=500)
    code = models.CharField(max_length=100)
    cause = models.TextField(blank=True)
    created_at = models.DateTimeField("time", default=timezone.now, db_index=True)

    class Meta:
        verbose_name = "failed call"
        default_permissions = ("view",)

    def __str__(self) -> str:
        return f"Failed call {self.pk}"


class LiveReply(StreamSession):
    """For the admin."""

    class Meta:
        proxy = True
        verbose_name_plural = "live replies"
        default_permissions = ("view",)
        permissions = [("stop_livereply", "Can stop anyone's reply")]


class McpServer(Keyed):
    """A server that is reached over HTTP. One that is a command can come only from the operator's file."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.SlugField(unique=True, max_length=30, help_text="Models know its tools as NAME__TOOL.")
    url = models.CharField("URL", max_length=500)
    enabled = models.BooleanField(default=True)
    for_everyone = models.BooleanField(default=True, help_text=FOR_EVERYONE)
    groups = models.ManyToManyField(Group, blank=True, related_name="+")

    without_approval = models.CharField(max_length=4000, blank=True, help_text=TOOL_NAMES)
    safe_to_repeat = models.CharField(max_length=4000, blank=True, help_text=TOOL_NAMES)
    call_seconds = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(3600)]
    )
    output_characters = models.PositiveIntegerField(null=True, blank=True, validators=[MinValueValidator(1)])

    class Meta:
        verbose_name = "MCP server"

    def __str__(self) -> str:
        return self.name


class ToolRun(models.Model):
    """One call to a tool, written before it is made. Its id is the key that the tool receives."""

    id = models.UUIDField(primary_key=True, editable=False)
    reply = models.ForeignKey(Message, models.CASCADE, related_name="tool_runs")
    tool = models.CharField(max_length=64)
    arguments = models.JSONField()
    epoch = models.PositiveIntegerField(help_text="Of the worker that started it.")
    result = models.JSONField(null=True, blank=True, help_text="Also when it came after the reply's end.")
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Tool run {self.pk}"


class Disclosure(models.Model):
    """Another member's call carried this user's words to a provider. Their export has to say so."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    call = models.UUIDField(help_text="No key, since this must outlast the erasure of whoever asked.")
    provider = models.CharField(max_length=300)
    model = models.CharField(max_length=500)
    host = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_disclosure_per_call", fields=["call", "user"])]

    def __str__(self) -> str:
        return f"Disclosure {self.pk}"
