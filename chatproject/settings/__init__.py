"""docs/configuration.md describes everything that is read from the environment here."""

from chatproject import environment
from chatproject.settings.address import *
from chatproject.settings.base import *
from chatproject.settings.privacy import *
from chatproject.settings.replies import *
from chatproject.settings.security import *
from chatproject.settings.sign_in import *
from chatproject.settings.storage import *
from chatproject.settings.streams import *
from chatproject.settings.web import *

environment.refuse_misspellings()
