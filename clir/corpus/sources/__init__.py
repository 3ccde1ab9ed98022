"""Getting sentence pairs from files and downloads, and leaving out the bad ones."""
