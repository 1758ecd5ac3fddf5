from django.urls import path

from accounts.tokens import api, pages

urlpatterns = [
    path("api/tokens/", api.TokenList.as_view()),
    path("api/tokens/<uuid:token>/", api.TokenDetail.as_view()),
    path("settings/tokens/", pages.tokens, name="settings-tokens"),
    path("settings/tokens/<uuid:token>/revoke/", pages.revoke, name="settings-revoke-token"),
]
