from clir.corpus.sentences.tokenise import tokenise

__all__ = ["tokenise"]
