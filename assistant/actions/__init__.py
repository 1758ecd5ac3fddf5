"""What every way of asking calls. An action owns its transaction, its access check and its events."""
