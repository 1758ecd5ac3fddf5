from django.urls import path

from conversations.attachments import api

urlpatterns = [
    path("api/attachments/", api.AttachmentList.as_view()),
    path("api/attachments/<uuid:attachment>/", api.AttachmentDetail.as_view()),
]
