from django.urls import path

from conversations.links import api
from conversations.links.page import page

urlpatterns = [
    path("api/conversations/<uuid:conversation>/links/", api.LinkList.as_view()),
    path("api/conversations/<uuid:conversation>/links/<uuid:link>/", api.LinkDetail.as_view()),
    path("shared/<str:token>/", page, name="link"),  # chatproject/logs.py keeps this path out of the logs
]
