from django.urls import path

from assistant.instructions import api, pages

urlpatterns = [
    path("api/preferences/", api.OwnPreferences.as_view()),
    path("api/assistants/", api.AssistantList.as_view()),
    path("api/assistants/<uuid:assistant>/", api.AssistantDetail.as_view()),
    path("settings/instructions/", pages.personal_instructions, name="settings-instructions"),
    path("settings/assistants/", pages.assistant_list, name="settings-assistants"),
    path("settings/assistants/new/", pages.new_assistant, name="settings-assistant-new"),
    path("settings/assistants/<uuid:assistant>/", pages.assistant_detail, name="settings-assistant"),
    path(
        "settings/assistants/<uuid:assistant>/delete/",
        pages.delete_assistant,
        name="settings-assistant-delete",
    ),
]
