"""Quality and speed, each beside a peer in the same run."""
