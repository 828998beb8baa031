"""The failures that reach a person. Each message says what happened, then the next move."""


class WebhandError(Exception):
    """A failure whose message is fit to show as it is."""


class SetupError(WebhandError):
    """Bad input, or something missing from the installation. The command line exits with 2."""


class StepError(WebhandError):
    """A step could not be done. The run ends as failed and the app stays usable."""


class GoneError(StepError):
    """What a saved step was aimed at is no longer on the page."""


class NeedsApprovalError(StepError):
    """A risky action was not approved."""


class WithdrawnError(StepError):
    """Thrown into a run at `Aimed`, because the person has corrected it or used the page since."""


class StoppedError(WebhandError):
    """The person pressed Stop."""

    def __init__(self) -> None:
        super().__init__("Stopped.")
