"""The page that a run starts on."""

from webhand.core.actions import GoTo
from webhand.core.errors import SetupError, StepError
from webhand.core.values import Values, address_value
from webhand.executor import Executor


def open_start_page(executor: Executor, address: str, values: Values | None = None) -> None:
    """Opening it is set-up, not one of the run's steps."""
    executor.begin_run()
    try:
        *_, arrival = executor.perform(GoTo(value=address_value(address)), values or Values())
        if arrival.is_warned:
            *_, arrival = executor.answer_warning(values or Values())
    except StepError as error:
        raise SetupError(str(error)) from error
    if not arrival.success:
        raise SetupError(arrival.message)
