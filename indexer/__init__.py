"""File readers, jobs, the Celery app and its tasks."""
