"""What a record's page shows under a label."""

from itertools import pairwise

from webhand.agent.procedures.fields import fields_of
from webhand.agent.view import View


def facts_of(view: View, *, in_fields: bool = True) -> dict[str, str]:
    """As text or, with `in_fields`, in a field. A menu shows what is chosen just after its caption."""
    labelled = [one for one in view.passages if one.label and one.region not in ("header", "nav", "footer")]
    fields, following = fields_of(view), {one.text: after.text for one, after in pairwise(view.passages)}
    menus = {
        one.label: following[one.label]
        for one in fields
        if one.kind == "menu" and following.get(one.label) in one.options
    }
    held = {one.label: one.value for one in fields if in_fields and one.kind not in ("menu", "file")}
    return menus | held | {one.label: one.value for one in reversed(labelled)}
