from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from conversations import access, branches, tree
from conversations.api.messages import MessageView
from conversations.models import Member, Message
from conversations.serializers import BranchFilter
from plumbing.api import Page
from plumbing.errors import NotFound


class Branch(MessageView):
    def get(self, request: Request, conversation: UUID) -> Response:
        member = access.membership(self.user, conversation)
        end = _find_end(member, **self.parse(BranchFilter, request.query_params.dict()))
        page = _page_ending_in(end) if end else []
        newest = page[0].pk if page else None
        children = branches.children_of(conversation, {newest, *(message.parent_id for message in page)})
        results = [body | {"versions": children[body["parent"]]} for body in self.render(page)]
        earlier = page[-1].parent_id if page else None
        following = request.build_absolute_uri(f"?end={earlier}") if earlier else None
        return Response({"results": results, "next": following, "children": children[newest]})


def _find_end(member: Member, end: UUID | None, through: UUID | None) -> Message | None:
    if through:
        end = branches.newest_leaf_below(_find(member, through))
    end = end or member.current_id
    return _find(member, end) if end else None


def _find(member: Member, message: UUID) -> Message:
    if found := member.conversation.messages.filter(pk=message).only("conversation").first():
        return found
    raise NotFound("There is no such message in this conversation.")


def _page_ending_in(end: Message) -> list[Message]:
    messages = Message.objects.filter(pk__in=tree.branch_to(end, most=Page.page_size))
    return list(messages.select_related("session", "author").defer("text_key").order_by("-position"))
