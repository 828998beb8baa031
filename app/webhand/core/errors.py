"""The failures that reach a person. Each message says what happened, then the next move."""

from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome


class WebhandError(Exception):
    """A failure whose message is fit to show as it is."""


class SetupError(WebhandError):
    """Bad input, or something missing from the installation. The command line exits with 2."""


class StepError(WebhandError):
    """A step could not be done. The run ends as failed and the app stays usable."""

    outcome = Outcome.FAILED


class TargetMissingError(StepError):
    outcome = Outcome.TARGET_MISSING


class AmbiguousStepError(StepError):
    """Several targets or values fit equally, and nobody chose."""

    outcome = Outcome.AMBIGUOUS


class NeedsApprovalError(StepError):
    outcome = Outcome.NEEDS_APPROVAL


class UnconfirmedError(StepError):
    """It was done, and the page does not show whether it took effect."""

    outcome = Outcome.UNKNOWN


class HeldBackError(StepError):
    outcome = Outcome.HELD_BACK


class WithdrawnError(StepError):
    """Thrown into a run at `Aimed`, because the person has corrected it or used the page since."""


class StoppedError(WebhandError):
    """The person pressed Stop."""

    def __init__(self) -> None:
        super().__init__(tr("Stopped."))


def outcome_of(error: BaseException) -> Outcome:
    return error.outcome if isinstance(error, StepError) else Outcome.FAILED
