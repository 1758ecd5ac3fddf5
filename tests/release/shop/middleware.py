from steadychat.middleware import Preparation
from tests.release.shop.tools import find_order


async def greet(preparation: Preparation) -> None:
    async with preparation.progress("shop") as show:
        await show("Opening the shop", None)
    await preparation.notice("shop", "The shop is open.")
    preparation.notes.append(f"They asked: {await preparation.question()}")
    preparation.tools.append(find_order)
