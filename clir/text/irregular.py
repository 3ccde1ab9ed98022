"""English words whose forms the stemmer leaves apart: hold and held, mouse and mice, old and oldest."""

from __future__ import annotations

from collections.abc import Mapping

from clir.text.words import stem

# The dictionary form comes first. Forms that are common words of their own, such as "left" and "rose", are not here.
_FAMILIES = """
    arise arose arisen, become became, begin began begun, bend bent, bite bitten, bleed bled, blow blew blown,
    break broke broken, breed bred, bring brought, build built, burn burnt, buy bought, catch caught,
    choose chose chosen, come came, deal dealt, dig dug, draw drew drawn, drink drank drunk, drive drove driven,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fly flew flown,
    forbid forbade forbidden, forget forgot forgotten, freeze froze frozen, get got, give gave given, go went gone,
    grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lead led,
    learn learnt, lend lent, lose lost, make made, mean meant, meet met, overcome overcame,
    overthrow overthrew overthrown, pay paid, rebuild rebuilt, ride rode ridden, rise risen, run ran, say said,
    see seen, seek sought, sell sold, send sent, shake shook shaken, shoot shot, show shown, sing sang sung,
    sink sank sunk, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen,
    strike struck, swear swore sworn, swim swam, take took taken, teach taught, tear tore torn, tell told,
    think thought, throw threw thrown, undergo underwent undergone, understand understood,
    undertake undertook undertaken, wake woke, wear wore worn, weave wove woven, win won,
    withdraw withdrew withdrawn, write wrote written,
    child children, foot feet, goose geese, half halves, knife knives, man men, mouse mice, shelf shelves,
    thief thieves, tooth teeth, wife wives, wolf wolves, woman women, analysis analyses, bacterium bacteria,
    crisis crises, criterion criteria, index indices, matrix matrices, phenomenon phenomena,
    large larger largest, big bigger biggest, small smaller smallest, high higher highest, low lower lowest,
    long longer longest, old older oldest, young younger youngest, early earlier earliest, great greater greatest,
    strong stronger strongest, fast faster fastest"""
_STEMMED = [{stem(form, "en"): form for form in family.split()} for family in _FAMILIES.split(",")]
_FORMS = {term: family for family in _STEMMED for term in family}


def forms_of(term: str) -> Mapping[str, str]:
    """All forms of an irregular word, by their terms; none for a regular one."""
    return _FORMS.get(term, {})


def base_form(term: str) -> str:
    return next(iter(forms_of(term)), term)
