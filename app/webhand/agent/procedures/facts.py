"""What a record's page shows under a label."""

from webhand.agent.procedures.fields import fields_of
from webhand.agent.view import View


def facts_of(view: View, *, in_fields: bool = True) -> dict[str, str]:
    """As text or, with `in_fields`, in a field."""
    labelled = [one for one in view.passages if one.label and one.region not in ("header", "footer")]
    fields = (one for one in fields_of(view) if in_fields and one.kind not in ("menu", "file"))
    return {one.label: one.value for one in fields} | {one.label: one.value for one in reversed(labelled)}
