"""An operator's own app, written against the public names. Add to it, but never change what is here."""
