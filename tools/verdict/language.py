"""Tells text that the English-only models can read from text that they cannot."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from tools.verdict.sentences import Sentence

# How far, in log-likelihood, another language must lead English. Slang and names lead by less.
FOREIGN_LEAD = 14.0
FOREIGN_SHARE = 0.3


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def foreign_lead(text: str) -> float:
    ranking = _identifier().rank(text)
    return float(ranking[0][1] - dict(ranking)["en"])


def is_foreign(sentences: list[Sentence]) -> bool:
    """Whether so much is in another language that it may hold the claim, or its denial."""
    if foreign_lead(" ".join(sentence.plain for sentence in sentences)) > FOREIGN_LEAD:
        return True
    foreign = sum(len(each.plain) for each in sentences if foreign_lead(each.plain) > FOREIGN_LEAD)
    return foreign > FOREIGN_SHARE * sum(len(sentence.plain) for sentence in sentences)
