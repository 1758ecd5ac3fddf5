"""Text has one home. A reply holds what it takes from elsewhere by reference, to be looked up."""
