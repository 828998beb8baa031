"""What the person has kept that bears on an objective: tips for sites, and automations."""

import shlex

from webhand.agent.briefing import Briefing
from webhand.cli.output import note


def brief(objective: str, max_steps: int) -> Briefing:
    """The objective with the person's tips. An automation that sounds like it is mentioned, and not run."""
    from webhand.runtime.repeating import quicker_for
    from webhand.storage.tips import usable_tips

    for entry in quicker_for(objective)[:1]:
        note(f"Your automation “{entry.name}” may do this sooner: webhand replay {shlex.quote(str(entry.path))}")
    return Briefing(objective, max_steps, tips=usable_tips().for_address)
