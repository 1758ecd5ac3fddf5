import calendar
import uuid
from datetime import date

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from plumbing.jobs.job import PENDING, Job


class Channel(models.TextChoices):
    """The way in which something was asked for."""

    COMMAND = "command", "Command line"
    ADMIN = "admin", "Admin"
    SETTINGS = "settings", "The user's own settings"
    WORKER = "worker", "Automatic"


class SubjectRequest(models.Model):
    """The register of requests. It outlives an erasure, without the name and the notes."""

    class Kind(models.TextChoices):
        ACCESS = "access", "Access or portability (Art. 15, 20)"
        RECTIFICATION = "rectification", "Rectification (Art. 16)"
        ERASURE = "erasure", "Erasure (Art. 17)"
        RESTRICTION = "restriction", "Restriction (Art. 18)"
        OBJECTION = "objection", "Objection (Art. 21)"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.CharField(max_length=13, choices=Kind)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Leave it empty for someone who has no account.",
    )
    received_on = models.DateField(default=timezone.localdate)
    extended = models.BooleanField(
        default=False,
        help_text="Tick this if you extended the deadline by two months and told the person why.",
    )
    answered_on = models.DateField(null=True, blank=True)
    notes = models.TextField(
        blank=True, max_length=10_000, help_text="The person sees these in their export."
    )

    class Meta:
        verbose_name = "request"

    def __str__(self) -> str:
        return f"Request {str(self.pk)[:8]}"

    @property
    def due_on(self) -> date:
        """Art. 12(3). A month that has no such day ends on its last."""
        years, month = divmod(self.received_on.month - 1 + (3 if self.extended else 1), 12)
        year, month = self.received_on.year + years, month + 1
        return date(year, month, min(self.received_on.day, calendar.monthrange(year, month)[1]))


class ReadingPermit(models.Model):
    """Lets one member of staff read one conversation, what a case finds, or one export, for a while."""

    class Status(models.TextChoices):
        WAITING = "waiting", "Waiting for consent"
        GRANTED = "granted", "Granted"
        REFUSED = "refused", "Refused"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    reader = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    conversation = models.UUIDField(null=True, help_text="Not a key, since the reason outlasts it.")
    case = models.ForeignKey(SubjectRequest, models.SET_NULL, null=True, related_name="+")
    export_of = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    reason = models.TextField(max_length=1000)
    status = models.CharField(max_length=7, choices=Status)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField("asked at", default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        default_permissions = ("view",)
        permissions = [("consent_reading", "Can consent to someone else's reading of messages")]

    def __str__(self) -> str:
        return f"Permit {str(self.pk)[:8]}"

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()


class AuditEntry(models.Model):
    """Who did what with whose data. Its detail holds counts and ids, and never words or names."""

    class Action(models.TextChoices):
        EXPORT = "export", "Asked for an export"
        DOWNLOAD = "download", "Downloaded an export"
        ERASE = "erase", "Erased an account"
        HOLD = "hold", "Placed a legal hold"
        RELEASE = "release", "Lifted a legal hold"
        RESTRICT = "restrict", "Restricted processing"
        UNRESTRICT = "unrestrict", "Lifted a restriction"
        READ = "read", "Read messages"
        ASK_TO_READ = "ask_to_read", "Stated a reason to read"
        CONSENT = "consent", "Consented to a reading"
        REFUSE_READING = "refuse_reading", "Refused a reading"
        REFUSE_ERASURE = "refuse_erasure", "Was refused an erasure"
        DELETE = "delete", "Deleted something in the admin"
        GRANT = "grant", "Gave permissions"
        REVOKE = "revoke", "Took permissions away"
        RESET_LINK = "reset_link", "Made a password reset link"
        SET_PASSWORD = "set_password", "Set someone's password"
        SET_ADDRESS = "set_address", "Changed someone's e-mail address"
        TWO_FACTOR_OFF = "two_factor_off", "Turned off two-factor codes"
        SEARCH = "search", "Searched for a name"
        ERASE_MESSAGE = "erase_message", "Erased a message"
        ERASE_TITLE = "erase_title", "Erased a title"
        ERASE_TEXT = "erase_text", "Erased other text"
        REDACT = "redact", "Redacted text"
        CASE_COPY = "case_copy", "Downloaded a case's copy"
        CLOSE_CASE = "close_case", "Closed a case"
        EXPORT_INSTANCE = "export_instance", "Exported the installation"
        BACKUP = "backup", "Made a backup"
        RESTORE = "restore", "Restored a backup"
        JOURNAL_LOST = "journal_lost", "Went on without the latest journal"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    at = models.DateTimeField("time", default=timezone.now, db_index=True)
    action = models.CharField(max_length=15, choices=Action)
    channel = models.CharField(max_length=8, choices=Channel, db_column="door")
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name="done by"
    )
    subject = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name="whose data"
    )
    detail = models.JSONField(default=dict)
    # An erasure puts the number of its receipt in place of the person.
    actor_receipt = models.UUIDField(null=True, db_index=True)
    subject_receipt = models.UUIDField(null=True, db_index=True)

    class Meta:
        verbose_name_plural = "audit entries"
        default_permissions = ("view",)
        permissions = [
            ("export_user", "Can export a user's data"),
            ("erase_user", "Can erase a user"),
            ("hold_user", "Can place a legal hold or a restriction on a user"),
            ("read_content", "Can read and search people's messages"),
            ("erase_content", "Can redact and erase what a case finds"),
        ]

    def __str__(self) -> str:
        return f"{self.get_action_display()} at {self.at:%Y-%m-%d %H:%M}"


class Export(Job):
    """An export that a worker builds. Its row names its file from the start, so no file goes unowned."""

    class Status(models.TextChoices):
        PENDING = "pending"
        READY = "ready"
        FAILED = "failed"
        GONE = "gone"  # something in it was deleted

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="exports")
    channel = models.CharField(max_length=8, choices=Channel, db_column="door")
    status = models.CharField(max_length=7, choices=Status, default=Status.PENDING)
    file = models.FileField()
    inventory = models.BinaryField(null=True, help_text="A short hash of each row and each text in it.")
    check_at = models.DateTimeField(null=True, help_text="When a worker next compares the inventory.")
    gone_because = models.CharField(max_length=100, db_default="", default="", help_text="A rule's name.")
    expires_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Export {self.pk}"


class Scrub(models.Model):
    """A request to clear what was deleted before it out of the database's bytes, and how far that is."""

    class Obstacle(models.TextChoices):
        IN_USE = "in_use", _("It waits for a moment at which nobody is chatting.")
        SPACE = "space", _("It waits for more free space on the server.")
        DATABASE = "database", _("The database was busy, so the server will try again.")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    requested_at = models.DateTimeField(default=timezone.now, db_index=True)
    index_purged_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True, db_index=True)
    obstacle = models.CharField(max_length=8, choices=Obstacle, blank=True)
    retry_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Scrub {self.pk}"


class Erasure(models.Model):
    """The receipt. A user's id is random, and says nothing once the rest is gone."""

    user_id = models.UUIDField(primary_key=True)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, help_text="When it was verified that nothing is left.")
    counts = models.JSONField(default=dict)
    scrub = models.ForeignKey(Scrub, models.PROTECT, null=True, help_text="Asked for once the rows are gone.")

    class Meta:
        verbose_name = "erasure receipt"
        default_permissions = ("view",)

    def __str__(self) -> str:
        return f"Erasure of {self.user_id}"


class ErasureJob(Job):
    """An erasure that still has rows and files to remove."""

    erasure = models.OneToOneField(Erasure, models.CASCADE, primary_key=True, related_name="job")
    status = models.CharField(max_length=7, default=PENDING, help_text="The row goes when the work is done.")
    problem = models.TextField(blank=True, help_text="Why the last attempt failed.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Job for {self.pk}"


class Case(Job):
    """The search for one person's names, for one request. Once it is closed, only its receipt is left."""

    class Status(models.TextChoices):
        PENDING = "pending"
        READY = "ready"
        FAILED = "failed"
        CLOSED = "closed"

    class Task(models.TextChoices):
        SEARCH = "search"
        REDACT = "redact"
        ERASE = "erase"

    request = models.OneToOneField(SubjectRequest, models.CASCADE, primary_key=True, related_name="case")
    names = models.TextField(blank=True, help_text="One to a line.")
    status = models.CharField(max_length=7, choices=Status, default=Status.READY)
    task = models.CharField(max_length=6, choices=Task, default=Task.SEARCH)
    officer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", help_text="Who asked for it."
    )
    version = models.PositiveIntegerField(default=0, help_text="Raised by whatever an officer changes.")
    searched_at = models.DateTimeField(null=True, help_text="Empty unless a search followed the last change.")
    search_result = models.JSONField(default=dict)
    redacted = models.PositiveIntegerField(default=0)
    erased = models.PositiveIntegerField(default=0)
    scrub = models.ForeignKey(Scrub, models.PROTECT, null=True, help_text="Asked for after the last change.")
    closed_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Case {str(self.pk)[:8]}"


class FindingQuerySet(models.QuerySet["Finding"]):
    def tickable(self) -> "FindingQuerySet":
        return self.exclude(outcome__in=(Finding.Outcome.ERASED, Finding.Outcome.GONE))

    def in_order(self) -> "FindingQuerySet":
        return self.order_by(models.F("conversation").asc(nulls_last=True), "position", "kind", "row")


class Finding(models.Model):
    """Points to a row that a case lists. It holds no copy: the text is read whenever it is shown."""

    class Reason(models.TextChoices):
        NAMED = "named", _("Holds a name")
        ANSWER = "answer", _("Answers a listed message")
        RECALLED = "recalled", _("Recalled a listed item")
        MADE_FROM = "made_from", _("Made from a listed message")
        NEARBY = "nearby", _("Nearby")

    class Outcome(models.TextChoices):
        REDACTED = "redacted", _("Redacted")
        ERASED = "erased", _("Erased")
        GONE = "gone", _("No longer there")
        HELD = "held", _("Kept by a hold or a restriction")
        FAILED = "failed", _("Could not be changed")

    NOT_DONE = ("", Outcome.HELD, Outcome.FAILED)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    case = models.ForeignKey(Case, models.CASCADE, db_index=False, related_name="findings")
    kind = models.CharField(max_length=200, help_text="The label of the row's model.")
    row = models.TextField()
    conversation = models.UUIDField(null=True)
    position = models.PositiveIntegerField(default=0)
    reason = models.CharField(max_length=9, choices=Reason)
    origin = models.UUIDField(null=True, help_text="The finding that brought it into the case.")
    ticked = models.BooleanField(default=False)
    outcome = models.CharField(max_length=8, choices=Outcome, blank=True)

    objects = FindingQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="each_row_once_in_a_case", fields=["row", "kind", "case"])
        ]
        indexes = [models.Index(name="findings_in_order", fields=["case", "conversation", "position"])]

    def __str__(self) -> str:
        return f"Finding {self.pk}"

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, self.row


class Backup(Job):
    """A scheduled backup. The latest that worked stays, with those that failed after it."""

    class Status(models.TextChoices):
        PENDING = "pending"
        COMPLETE = "complete"
        FAILED = "failed"

    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    problem = models.TextField(blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Backup {self.pk}"
