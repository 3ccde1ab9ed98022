"""Training as a command and as a job."""
