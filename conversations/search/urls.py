from django.urls import path

from conversations.search.api import Search

urlpatterns = [path("api/search/", Search.as_view())]
