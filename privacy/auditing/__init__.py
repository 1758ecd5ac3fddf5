"""What enters the audit trail without an action of this app, and how its entries are worded."""
