"""A conversation stays with the model that its messages last went to."""

from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Subquery, Value
from django.db.models.functions import Coalesce


def keep_models(apps: Any, _: Any) -> None:
    # A reply that directly follows its message came with a send. The others are regenerations.
    sent = (
        apps.get_model("conversations", "Message")
        ._base_manager.filter(conversation=OuterRef("conversation"), position=F("parent__position") + 1)
        .exclude(model="")
        .order_by("-position")
        .values("model")
    )
    own, anyones = Subquery(sent.filter(author=OuterRef("user"))[:1]), Subquery(sent[:1])
    apps.get_model("conversations", "Member").objects.update(
        model_reference=Coalesce(own, anyones, Value(""))
    )


class Migration(migrations.Migration):
    dependencies = [("conversations", "0003_member_model")]

    operations = [migrations.RunPython(keep_models, migrations.RunPython.noop)]
