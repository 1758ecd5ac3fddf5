"""What the routes answer with. The tests fail on a response that has a field more or less."""
