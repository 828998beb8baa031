"""The Summary: how a run ends, and its answer, from the notes alone."""

from webhand.agent.objective.checklist import Checklist
from webhand.agent.objective.requests import Request
from webhand.core.plans import Ending


def summarise(checklist: Checklist) -> Ending:
    notes = [note for request in checklist.requests if (note := checklist.answer_to(request))]
    answers = [note for note in notes if note.answers and note.answers.aim == "ask"] or notes
    if not answers:
        return Ending("done")
    return Ending("done", " ".join(note.text for note in answers), answers[-1].source)


def why_not(request: Request, checklist: Checklist) -> str:
    """Why a request for which no move is left was not met."""
    looked = 1 + sum(move.purpose in ("explore", "press") for move in checklist.made_for(request))
    where = "on this page" if looked == 1 else f"in the {looked} places where I looked"
    if request.aim == "ask":
        return f"Nothing {where} answers that."
    if request.owed:
        missing = " or ".join(f"“{detail.text}”" for detail in request.owed)
        return f"I found no {missing}, and no place to enter it, {where}."
    return f"I found no way to do “{request.text}” {where}."


def ending_without(request: Request, checklist: Checklist) -> Ending:
    """The site is said to lack something only after a look around it, and if looking was all that happened."""
    purposes = {move.purpose for move in checklist.made_for(request)}
    if request.aim == "ask" or ("explore" in purposes and not purposes & {"set", "send", "reply"}):
        return Ending("impossible", f"N/A: {why_not(request, checklist)}")
    return Ending("failed")
