"""`steadychat ask`: one reply, from a terminal or a script."""
