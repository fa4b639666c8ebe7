"""What is said about a run: whether it can converge, what would help, and each step in words."""
