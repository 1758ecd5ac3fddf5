from django.urls import path

from conversations.attachments import api, reading_api

urlpatterns = [
    path("api/attachments/", api.AttachmentList.as_view()),
    path("api/attachments/<uuid:attachment>/", api.AttachmentDetail.as_view()),
    path("api/attachments/<uuid:attachment>/reading/", reading_api.AttachmentReading.as_view()),
    path("api/attachments/<uuid:attachment>/pictures/<int:number>/", reading_api.AttachmentPicture.as_view()),
]
