from steadychat.privacy import Personal, register
from tests.release.shop.models import Order

register(
    Personal(model=Order, name="orders", holds="What you bought", subject="buyer", exported=("id", "buyer"))
)
