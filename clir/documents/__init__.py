"""Documents, and the three stages that each one goes through."""
