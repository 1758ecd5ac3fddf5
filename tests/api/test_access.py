"""Every route and every socket message, tried by everyone. All that they name is the owner's."""

import pytest

from tests.api.trials import ELSEWHERE, SIGN_IN, YES, Trials
from tests.assistant.tools import samples
from tests.conftest import PASSWORD

# The outcomes for the owner, an editor, a viewer, an outsider, staff and an anonymous visitor.
MEMBERS = (YES, YES, YES, 404, 404, SIGN_IN)
WRITERS = (YES, YES, 403, 404, 404, SIGN_IN)
OWNER = (YES, 403, 403, 404, 404, SIGN_IN)
PRIVATE = (YES, 404, 404, 404, 404, SIGN_IN)


def anyone(outcome):
    return (outcome,) * 6


def signed_in(outcome):
    return (outcome,) * 5 + (SIGN_IN,)


def staff(outcome):
    return (SIGN_IN,) * 4 + (outcome, SIGN_IN)


# An API route goes by its operation's name. A page is asked with GET, and with POST if that is refused.
TABLE = {
    MEMBERS: """
        getConversation listMembers listMessages getMessage readReply getSummary downloadAttachment
        getAttachmentReading downloadAttachmentPicture
        listDerivedFromConversation listDerivedFromMessage
        listBranch downloadConversation /c/{conversation}/ socket:join socket:event""",
    WRITERS: "updateConversation sendMessage regenerateReply",
    OWNER: """
        deleteConversation addMember removeMember handOver listLinks createLink revokeLink stopReply
        answerApproval listPrivateReplies deleteMessage changeAttachmentEncoding""",
    PRIVATE: """
        deleteAttachment getImport getAssistant updateAssistant deleteAssistant revokeToken
        listDerivedFromAssistant
        /settings/assistants/{assistant}/ /settings/assistants/{assistant}/delete/
        /settings/export/{export}/""",
    signed_in(YES): """
        listConversations createConversation searchMessages listLiveReplies listAttachments uploadAttachment
        listImports startImport listModels listAssistants createAssistant getPreferences updatePreferences
        getUsage getStorage listTokens createToken chat resumeChat listChatMessages
        listDerivedFromInstructions
        socket:/ws/ socket:leave socket:ping
        / /settings/ /settings/instructions/ /settings/assistants/ /settings/assistants/new/ /settings/tokens/
        /settings/email/ /settings/import/ /settings/export/ /settings/delete/ /settings/readers/
        /settings/replies/{source}/
        /accounts/password/change/ /accounts/reauthenticate/ /accounts/two-factor/
        /accounts/two-factor/totp/activate/ /accounts/two-factor/recovery-codes/generate/""",
    signed_in(ELSEWHERE): """
        /settings/tokens/{token}/revoke/ /accounts/two-factor/authenticate/
        /accounts/two-factor/reauthenticate/""",
    # Nobody here has a second factor or an address to confirm, and no identity provider is set up.
    signed_in(404): """
        /accounts/two-factor/recovery-codes/ /accounts/two-factor/recovery-codes/download/
        /accounts/two-factor/totp/deactivate/ /accounts/sso/confirm/ /accounts/sso/connection/
        /settings/email/confirm/""",
    anyone(YES): """
        /api/schema/ /api/docs/ /shared/{token}/ /healthz /readyz /accounts/inactive/
        /accounts/password/forgot/ /accounts/closed/""",
    anyone(ELSEWHERE): "/accounts/first-run/ /admin/password_change/",
    # Each needs a key that nobody here has, or a setting.
    anyone(404): """
        /accounts/invitation/ /accounts/password/choose/ /settings/deleted/{key}/ /accounts/sso/
        /accounts/sso/callback/ /logo /metrics /privacy/""",
    anyone(SIGN_IN): "socket:/",  # any other address
    (ELSEWHERE,) * 5 + (YES,): "/accounts/login/ /accounts/signup/",
    (YES,) * 5 + (ELSEWHERE,): "/accounts/logout/",
    (403,) * 4 + (ELSEWHERE, SIGN_IN): "/admin/login/",
    (ELSEWHERE,) * 4 + (YES, ELSEWHERE): "/admin/logout/",
    staff(YES): """
        /admin/ /admin/{app_label}/ /admin/jsi18n/ /admin/password_change/done/
        /admin/accounts/user/{id}/password/ /admin/accounts/user/{pk}/erase/ /admin/accounts/user/{pk}/export/
        /admin/accounts/user/{pk}/holds/ /admin/accounts/user/{pk}/recover/
        /admin/assistant/mcpserver/test/ /admin/assistant/mcpserver/{pk}/test/
        /admin/assistant/usage/ /admin/assistant/usage/csv/
        /admin/privacy/subjectrequest/{pk}/case/ /admin/privacy/subjectrequest/{pk}/case/receipt/
        /admin/privacy/subjectrequest/{pk}/case/copy/ /admin/privacy/subjectrequest/{pk}/case/erase/
        /admin/privacy/subjectrequest/{pk}/case/redact/ /admin/privacy/subjectrequest/{pk}/case/download/
        /admin/conversations/conversation/{pk}/read/""",
    staff(ELSEWHERE): """
        /admin/assistant/endpoint/{pk}/test/ /admin/assistant/endpoint/{pk}/discover/
        /admin/assistant/chatmodel/{pk}/test/ /admin/privacy/readingpermit/{pk}/decide/
        /admin/assistant/endpoint/{pk}/add-models/
        /admin/privacy/subjectrequest/{pk}/case/stop/ /admin/privacy/subjectrequest/{pk}/case/tick/""",
    staff(403): "/admin/autocomplete/",
    # The export is one that the owner asked for, which staff may not fetch.
    staff(404): """
        /admin/accounts/user/{pk}/export/{export}/ /admin/r/{content_type_id}/{object_id}/ /admin/{url}""",
}
# What staff get on Django's own pages of each model: its list, and to add, open and delete a row.
MODELS = {
    "accounts/invitation": (YES, YES, YES, YES),
    "accounts/user": (YES, YES, YES, ELSEWHERE),
    "assistant/chatmodel": (YES, YES, YES, YES),
    "assistant/defaults": (YES, 403, YES, 403),
    "assistant/endpoint": (YES, YES, YES, YES),
    "assistant/livereply": (YES, 403, ELSEWHERE, 403),
    "assistant/mcpserver": (YES, YES, YES, YES),
    "assistant/providerfailure": (YES, 403, YES, YES),
    "auth/group": (YES, YES, YES, YES),
    "conversations/conversation": (YES, 403, YES, YES),
    "conversations/linkpolicy": (YES, 403, YES, 403),
    "privacy/auditentry": (YES, 403, YES, 403),
    "privacy/erasure": (YES, 403, YES, 403),
    "privacy/readingpermit": (YES, 403, YES, 403),
    "privacy/subjectrequest": (YES, YES, YES, YES),
}


def expected():
    table = {name: outcomes for outcomes, names in TABLE.items() for name in names.split()}
    for model, (listing, add, change, delete) in MODELS.items():
        of_a_row = {"": ELSEWHERE, "history/": change, "change/": change, "delete/": delete}
        pages = {"": listing, "add/": add} | {f"{{object_id}}/{page}": it for page, it in of_a_row.items()}
        table |= {f"/admin/{model}/{page}": staff(outcome) for page, outcome in pages.items()}
    return table


@pytest.fixture
def trials(people, make_user, root, engine, provider, settings):
    settings.TOOLS = samples.PATHS
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # they sign in often
    # It serves only static files, and costs each request of the test client a thread and a loop.
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if "static" not in each.lower()]
    people |= {"outsider": make_user("outsider"), "staff": root}
    for person in people.values():
        person.set_password(PASSWORD)
        person.save()
    return Trials(people, engine, provider)


def test_every_route_and_socket_message_admits_only_those_it_should(trials):
    found, due = trials.outcomes(), expected()

    wrong = [
        f"{name}: {found.get(name, 'is gone')}, but the table has {due.get(name, 'no such row')}"
        for name in found | due
        if found.get(name) != due.get(name)
    ]
    assert not wrong, "\n".join(wrong)


def test_staff_without_permissions_reach_nobodys_data(trials, make_user):
    pages = trials.admin_pages_open_to(make_user("clerk", is_staff=True))

    only_redirects = {f"/admin/{model}/{{object_id}}/" for model in MODELS} | {
        "/admin/accounts/user/{object_id}/delete/",  # to the erasure's page
        "/admin/assistant/livereply/{object_id}/history/",  # there is no such row
    }
    own = {"", "jsi18n/", "login/", "password_change/", "password_change/done/"}
    assert pages - only_redirects == {f"/admin/{page}" for page in own}
