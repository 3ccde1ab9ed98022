from clir.corpus.sources.formats import read

__all__ = ["read"]
