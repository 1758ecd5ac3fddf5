from allauth.account import admin as allauth_admin
from django.contrib import admin

from privacy.admin import conversations, permits, records, requests, users  # noqa: F401 - each registers its pages

# Its changes would put addresses in the admin's log, where no erasure finds them.
admin.site.unregister(allauth_admin.EmailAddress)
