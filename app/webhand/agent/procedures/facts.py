"""What a record's page shows under a label."""

import re
from itertools import pairwise

from webhand.agent.procedures.fields import fields_of
from webhand.agent.view import View, in_frame, label_of, leads_away
from webhand.text.words import spoken

_COUNTED = re.compile(r"(?P<before>\d*) ?(?P<label>[^\W\d]+(?: [^\W\d]+)?) ?\(?(?P<after>\d*)\)?")
"""As in "4 members" and "Members (4)"."""


def facts_of(view: View, *, in_fields: bool = True) -> dict[str, str]:
    """As text or, with `in_fields`, in a field. A menu shows what is chosen just after its caption."""
    links = [label_of(one.element) for one in view.shown if leads_away(one.element) and not in_frame(one.element)]
    counted = [found for found in map(_COUNTED.fullmatch, links) if found]
    counts = {
        found["label"]: found["before"] or found["after"] for found in counted if found["before"] or found["after"]
    }
    linked = {spoken(found["label"]) for found in counted}
    labelled = [one for one in view.passages if one.label and one.region not in ("header", "nav", "footer")]
    labelled = [one for one in labelled if not {spoken(one.label), spoken(one.value)} <= linked]  # Two links in a row.
    fields, following = fields_of(view), {one.text: after.text for one, after in pairwise(view.passages)}
    menus = {
        one.label: following[one.label]
        for one in fields
        if one.kind == "menu" and following.get(one.label) in one.options
    }
    held = {one.label: one.value for one in fields if in_fields and one.kind not in ("menu", "file")}
    typed = {one.label: one.value for one in fields if in_fields and one.kind == "text" and one.value}
    # The text beside a filled field is only its hint.
    return counts | menus | held | {one.label: one.value for one in reversed(labelled)} | typed
