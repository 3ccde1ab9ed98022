"""What the index holds, and keeping it in step with the database."""
