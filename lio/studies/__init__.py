"""`lio study`: these methods on these games, trained where missing, and reported."""
