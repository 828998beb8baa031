"""The English verbs that start a request, and what kind of request each makes."""

from typing import Literal, TypeAlias

from webhand.retrieval.words import terms, word_set

Aim: TypeAlias = Literal["ask", "enter", "point", "search", "do"]

TYPING = word_set("type enter write input paste fill copy")
ENTERING = TYPING | word_set("select choose pick tick untick check uncheck set slide")
CLICKING = word_set("click press hit tap push")
GOING = word_set("open go navigate visit browse view see show display take bring access head load")
POINTING = CLICKING | GOING | word_set("expand collapse unfold focus switch hover scroll")
SEARCHING = word_set("search find look locate lookup")
DOING = word_set(
    "accept activate add agree answer apply approve archive ask assign attach block book bookmark buy calculate call "
    "cancel change clear close collect comment compare complete confirm continue count create decline decrease delete "
    "disable dismiss donate download drag drop edit email empty enable export favourite favorite file filter finish "
    "flag follow fork forward get give hide import include increase insert invite join keep label leave let like list lock "
    "log login make mark merge message move mute order pay pin place play post print proceed publish put raise rate "
    "read redeem refresh register reject reload remove rename renew reopen reply report request reschedule reserve "
    "reset restore return save schedule send share sign solve sort star start stop submit subscribe swap tag tell "
    "draw track transfer turn unfollow unlock unstar unsubscribe update upload use verify vote wait watch"
)
KNOWN = ENTERING | POINTING | SEARCHING | DOING

_ALIKE = tuple(
    frozenset(terms(group))
    for group in (
        "create new add make start compose write raise file",
        "change edit update modify rename set move correct fix replace settings",
        "delete remove erase discard trash rid bin",
        "buy purchase order book reserve checkout",
        "submit send save confirm apply done finish ok",
        "close dismiss x",
        "put add",
        "reply respond answer comment",
        "login signin",
        "search find look lookup",
    )
)


def aim_of(verb: str) -> Aim:
    return "enter" if verb in ENTERING else "point" if verb in POINTING else "search" if verb in SEARCHING else "do"


def other_words_for(verb: str) -> frozenset[str]:
    """The terms that a control which does this may be called by."""
    return frozenset().union(*(group for group in _ALIKE if group.intersection(terms(verb))))
