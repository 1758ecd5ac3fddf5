from rest_framework.serializers import BooleanField

from chatproject.schema.route import CURSOR, Route, list_of
from chatproject.schema.shapes.conversations import Conversation, Hit, Link, Member
from conversations import serializers
from conversations.links.api import NewLink
from conversations.search.api import SearchFilter

PRESERVED = {409: "`preserved`: a legal hold or a restriction forbids it."}
FULL = {429: "`too_many`"}

ROUTES = {
    "GET /api/conversations/": Route(
        "listConversations",
        "Your conversations, latest first. `q` searches titles and text, in the archive too.",
        {200: list_of(Conversation)},
        query=[serializers.ConversationFilter, CURSOR],
    ),
    "POST /api/conversations/": Route(
        "createConversation",
        "Start a conversation. With the same `id` again, the answer is 200 and the same conversation.",
        {201: Conversation, 200: Conversation},
        takes=serializers.NewConversation,
    ),
    "GET /api/conversations/{conversation}/": Route(
        "getConversation", "A conversation.", {200: Conversation}
    ),
    "PATCH /api/conversations/{conversation}/": Route(
        "updateConversation",
        "Change its title, or your view of it. A viewer cannot set `title`.",
        {200: Conversation},
        takes=serializers.ConversationChanges,
        refuses=PRESERVED,
    ),
    "DELETE /api/conversations/{conversation}/": Route(
        "deleteConversation", "Delete it for everyone. For the owner.", {204: None}, refuses=PRESERVED
    ),
    "GET /api/search/": Route(
        "searchMessages",
        "The messages that match, newest first. A query without a word or a symbol finds nothing.",
        {200: list_of(Hit)},
        query=[SearchFilter, CURSOR],
    ),
}

SHARING = {
    "GET /api/conversations/{conversation}/members/": Route(
        "listMembers", "Its members.", {200: list_of(Member)}, query=[CURSOR]
    ),
    "POST /api/conversations/{conversation}/members/": Route(
        "addMember",
        "Add a member, or change their role. For the owner.",
        {201: Member},
        takes=serializers.NewMember,
        refuses=FULL,
    ),
    "DELETE /api/conversations/{conversation}/members/{user}/": Route(
        "removeMember", "Remove a member. The owner can remove others, and others themselves.", {204: None}
    ),
    "POST /api/conversations/{conversation}/owner/": Route(
        "handOver",
        "Make an active member the owner. For the owner, who becomes an editor.",
        {200: Member},
        takes=serializers.NamedUser,
        refuses=PRESERVED,
    ),
    "GET /api/conversations/{conversation}/links/": Route(
        "listLinks",
        "Its read-only links. For the owner.",
        {200: list_of(Link, allowed=BooleanField(help_text="False while links are turned off."))},
        query=[CURSOR],
        refuses={403: "`forbidden`: you are not the owner."},
    ),
    "POST /api/conversations/{conversation}/links/": Route(
        "createLink",
        "Make a read-only link. It shows the branch up to `message`, or your current one. For the owner.",
        {201: Link},
        takes=NewLink,
        refuses=FULL,
    ),
    "DELETE /api/conversations/{conversation}/links/{link}/": Route(
        "revokeLink", "Revoke a link. For the owner.", {204: None}
    ),
}
