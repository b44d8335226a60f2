"""What trained agents have learned: fresh episodes, films, cross-play, payments and audits."""
