"""The person's own command that puts a site's data back between tasks."""

import subprocess
from tempfile import TemporaryFile

from webhand.core.errors import SetupError


def run_reset(command: str) -> None:
    # Not a pipe: a server that the command restarts would hold that open.
    with TemporaryFile() as output:
        status = subprocess.call(command, shell=True, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        output.seek(0)
        last_words = output.read().decode(errors="replace").strip().rpartition("\n")[2][:200]
    if status:
        raise SetupError(
            f"The reset command failed ({last_words or f'status {status}'}). "
            "Put that right, and the same command runs the tasks that are left."
        )
