"""What earlier releases wrote, in today's terms."""
