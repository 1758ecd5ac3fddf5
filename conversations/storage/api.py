from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.storage.quota import Storage, storage_of
from plumbing.api import View


class StorageSerializer(serializers.Serializer[Storage]):
    quota = serializers.IntegerField()
    used = serializers.IntegerField(help_text="`text` and `files` together.")
    text = serializers.IntegerField(help_text="Your messages, their replies, and the text read from files.")
    files = serializers.IntegerField()


class OwnStorage(View):
    @extend_schema("getStorage", tags=["Account"], responses={200: StorageSerializer})
    def get(self, request: Request) -> Response:
        """What you store, and your quota, in bytes."""
        return self.respond(StorageSerializer, storage_of(self.user.pk))
