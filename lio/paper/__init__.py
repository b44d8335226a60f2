"""`lio reproduce`: training the runs behind the paper's figures."""
