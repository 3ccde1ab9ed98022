"""The portal, the API and the admin area."""
