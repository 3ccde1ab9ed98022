from clir.corpus.phrases.language_model import LanguageModel

__all__ = ["LanguageModel"]
