"""What trained agents have really learned: whether cooperation would last, and who pays whom."""
