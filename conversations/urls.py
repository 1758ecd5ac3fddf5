from django.urls import include, path

from conversations.api import branch, conversations, members, messages
from conversations.closed_accounts import closed_accounts
from conversations.download.api import Download
from conversations.sources import api as sources
from conversations.storage.api import OwnStorage

urlpatterns = [
    path("api/conversations/", conversations.ConversationList.as_view()),
    path("api/conversations/<uuid:conversation>/", conversations.ConversationDetail.as_view()),
    path("api/conversations/<uuid:conversation>/branch/", branch.Branch.as_view()),
    path("api/conversations/<uuid:conversation>/members/", members.MemberList.as_view()),
    path("api/conversations/<uuid:conversation>/members/<uuid:user>/", members.MemberDetail.as_view()),
    path("api/conversations/<uuid:conversation>/owner/", members.Owner.as_view()),
    path("api/conversations/<uuid:conversation>/download/", Download.as_view()),
    path("api/messages/<uuid:message>/", messages.MessageDetail.as_view()),
    path("api/conversations/<uuid:conversation>/private-replies/", sources.PrivateReplies.as_view()),
    path("api/conversations/<uuid:conversation>/derived-replies/", sources.DerivedFromConversation.as_view()),
    path("api/messages/<uuid:message>/derived-replies/", sources.DerivedFromMessage.as_view()),
    path("api/messages/<uuid:message>/stop/", messages.Stop.as_view()),
    path("api/messages/<uuid:message>/stream/", messages.EventStream.as_view()),
    path("api/streams/", messages.LiveReplies.as_view()),
    path("api/storage/", OwnStorage.as_view()),
    path("accounts/closed/", closed_accounts, name="closed-accounts"),
    path("", include("conversations.attachments.urls")),
    path("", include("conversations.links.urls")),
    path("", include("conversations.search.urls")),
    path("", include("conversations.imports.urls")),
]
