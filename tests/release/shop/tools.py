from steadychat.tools import Citation, Result, ToolContext, ToolError, tool


@tool(safe_to_repeat=True, seconds=20)
def refund(order: int) -> str:
    """Refunds an order."""
    return f"Refunded {order}."


@tool(needs_approval=False, output_characters=1000)
async def find_order(order: int, context: ToolContext) -> Result:
    """Says where an order is."""
    if order <= 0:
        raise ToolError("There is no such order.")
    return Result(f"Order {order} of {context.user_id} is sent.", sources=(Citation("Orders"),))
