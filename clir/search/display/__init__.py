"""What a searcher is shown of the hits and of the plans."""
