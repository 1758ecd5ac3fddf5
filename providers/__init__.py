"""The vendors' adapters and the embedded model. A request goes in and events come out, with no ORM."""
