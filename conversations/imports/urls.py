from django.urls import path

from conversations.imports import api
from conversations.imports.page import import_page

urlpatterns = [
    path("api/imports/", api.ImportList.as_view()),
    path("api/imports/<uuid:job>/", api.ImportDetail.as_view()),
    path("settings/import/", import_page, name="settings-import"),
]
