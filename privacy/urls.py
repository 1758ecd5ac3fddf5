from django.urls import path

from privacy import notice
from privacy.pages import erasure, exports, overview, readers

urlpatterns = [
    path("settings/", overview.overview, name="settings"),
    path("settings/export/", exports.own_exports, name="settings-export"),
    path("settings/export/<uuid:export>/", exports.download_own, name="settings-download"),
    path("settings/readers/", readers.readers, name="settings-readers"),
    path("settings/delete/", erasure.delete_account, name="settings-delete"),
    path("settings/deleted/<str:key>/", erasure.receipt, name="settings-receipt"),
    path("privacy/", notice.notice, name="privacy-notice"),
]
