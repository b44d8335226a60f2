"""How one agent improves its policy: learners, advantages and distributions over actions."""
