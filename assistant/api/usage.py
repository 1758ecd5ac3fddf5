from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assistant.metering import reports
from plumbing.api import View


class AmountField(serializers.CharField):
    def to_representation(self, billionths: int) -> str:  # type: ignore[override]
        return reports.exact(billionths)


class SpendingSerializer(serializers.Serializer[reports.Line]):
    calls = serializers.IntegerField()
    input_tokens = serializers.IntegerField()
    output_tokens = serializers.IntegerField()
    estimated = serializers.SerializerMethodField()
    cost = AmountField(help_text="An exact decimal, as are all amounts.")

    def get_estimated(self, line: reports.Line) -> bool:
        return line.estimated_calls > 0


class ModelSpendingSerializer(SpendingSerializer):
    model = serializers.CharField(source="name")
    provider = serializers.CharField()


class UsageSerializer(serializers.Serializer[reports.Statement]):
    currency = serializers.CharField(source="status.currency")
    budget = AmountField(source="status.budget", allow_null=True)
    reserved = AmountField(source="status.reserved", help_text="For calls under way.")
    resets_at = serializers.DateTimeField(source="status.resets_at")
    total = SpendingSerializer()
    models = ModelSpendingSerializer(many=True)


class OwnUsage(View):
    @extend_schema("getUsage", tags=["Account"], responses={200: UsageSerializer})
    def get(self, request: Request) -> Response:
        """Your usage and budget this month."""
        return self.respond(UsageSerializer, reports.statement_of(self.user.pk))
