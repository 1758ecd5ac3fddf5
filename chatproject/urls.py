from django.conf import settings
from django.contrib import admin
from django.urls import include, path

from chatproject.logo import logo
from chatproject.schema import views as openapi

admin.site.site_header = admin.site.site_title = f"{settings.SITE_NAME} administration"

urlpatterns = [
    path("", include("assistant.urls")),
    path("", include("conversations.urls")),
    path("", include("accounts.urls")),
    path("", include("privacy.urls")),
    path("api/schema/", openapi.schema, name="api-schema"),
    path("api/docs/", openapi.docs, name="api-docs"),
    path("logo", logo, name="logo"),
    path("admin/", admin.site.urls),
]

handler400 = "chatproject.errors.bad_request"
handler404 = "chatproject.errors.not_found"
handler500 = "chatproject.errors.server_error"
