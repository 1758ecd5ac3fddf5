"""What the other settings build on."""

from chatproject import environment as env
from chatproject import logs
from chatproject.environment.home import home, secret_key

OWN_APPS = (
    "chatproject",
    "privacy",
    "toolkit",
    "assistant",
    "conversations",
    "streams",
    "accounts",
    "plumbing",
)
HOME = home()
SECRET_KEY = secret_key(HOME)
DEBUG = False
SITE_NAME = env.text("STEADYCHAT_NAME", "Steadychat")
LOGO = env.image("STEADYCHAT_LOGO")
LEASE_SECONDS = env.number("STEADYCHAT_LEASE_SECONDS", 5, least=1)
LOGGING = logs.configure((*OWN_APPS, "providers"))
