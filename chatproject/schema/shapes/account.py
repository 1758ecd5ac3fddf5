from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    IntegerField,
    UUIDField,
)

from chatproject.schema.shapes.base import Shape
from conversations.serializers import PersonSerializer


class Model(Shape):
    id = CharField(help_text="For a message's `model`. It changes when its provider is renamed.")
    key = UUIDField(help_text="Likewise, but it never changes or comes to mean another model.")
    label = CharField()  # type: ignore[assignment]
    detail = CharField(help_text="Tells it from others with the same label.")
    embedded = BooleanField()
    assistant = BooleanField()
    sees_images = BooleanField()
    calls_tools = BooleanField()


class Assistant(Shape):
    id = UUIDField()
    name = CharField()
    instructions = CharField()
    model = CharField(allow_null=True, help_text="Null for each user's default, or if it is not available.")
    model_key = UUIDField(allow_null=True, help_text="Null for each user's default.")
    model_label = CharField(allow_null=True)
    available = BooleanField(help_text="Whether you may use its model.")
    group = CharField(allow_null=True, help_text="The name of the group that it is shared with.")
    owner = PersonSerializer()
    mine = BooleanField()
    created_at = DateTimeField()


class Spending(Shape):
    calls = IntegerField()
    input_tokens = IntegerField()
    output_tokens = IntegerField()
    estimated = BooleanField()
    cost = CharField(help_text="An exact decimal, as are all amounts.")


class ModelSpending(Spending):
    model = CharField()
    provider = CharField()


class Usage(Shape):
    currency = CharField()
    budget = CharField(allow_null=True)
    reserved = CharField(help_text="For calls under way.")
    resets_at = DateTimeField()
    total = Spending()
    models = ModelSpending(many=True)


class Token(Shape):
    id = UUIDField()
    name = CharField()
    created_at = DateTimeField()
    expires_at = DateTimeField(allow_null=True)


class MadeToken(Token):
    token = CharField(help_text="The secret, which is given only here.")
