"""The `webhand` command. Commands import what is slow inside their bodies, so that `--help` is quick."""

import io
import sys
from collections.abc import Callable, Sequence
from importlib import metadata
from typing import Annotated

import typer

from webhand.cli import evaluate, models, options, privacy
from webhand.cli.doctor import doctor
from webhand.cli.export import export
from webhand.cli.gherkin import gherkin
from webhand.cli.import_project import import_project
from webhand.cli.output import note
from webhand.cli.replay import replay
from webhand.cli.report import report
from webhand.cli.run import run
from webhand.core.errors import SetupError
from webhand.runtime.failures import explain
from webhand.runtime.user_data import tidy_up

NOT_DONE, BAD_INPUT = 1, 2

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(run)
app.command()(replay)
app.command()(export)
app.command("import")(import_project)
app.command()(gherkin)
app.command()(report)
app.command()(doctor)
app.add_typer(evaluate.app, name="eval")
app.add_typer(models.app, name="models")
app.add_typer(privacy.app, name="privacy")


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    url: options.Url = None,
    model: options.Model = None,
    embedder: options.Embedder = None,
    browser: options.Browser = "",
    private: options.Private = False,
    tray: Annotated[bool, typer.Option("--tray", help="Start in the tray, to run the schedules.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version, and end.")] = False,
) -> None:
    """Say or show what to do on a website, and watch a model on your own computer do it.

    With no command, the window opens.
    """
    if version:
        print(f"webhand {metadata.version('webhand')}")
        raise typer.Exit
    tidy_up()
    if context.invoked_subcommand is None:
        from webhand.ui.translation import chosen_language, use_language

        use_language(chosen_language())
        from webhand.ui.app import run_window
        from webhand.ui.main_window import Launch

        run_window(Launch(url, model, embedder, browser), in_tray=tray)
    elif url or model or embedder or tray or browser:
        raise SetupError(f"Options go after the command. Write: webhand {context.invoked_subcommand} --option ...")


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # On Windows, pipes and files use a narrow encoding.
    sys.exit(exit_status(arguments))


def exit_status(arguments: Sequence[str] | None, complain: Callable[[str], None] = note) -> int:
    try:
        status = typer.main.get_command(app).main(arguments, prog_name="webhand", standalone_mode=False)
    except typer.TyperException as error:
        complain(f"{error.format_message().rstrip('.')}. See webhand --help.")
        return BAD_INPUT
    except (typer.Abort, KeyboardInterrupt):
        return NOT_DONE
    except Exception as error:
        complain(explain(error))
        return BAD_INPUT if isinstance(error, SetupError) else NOT_DONE
    return status if isinstance(status, int) else 0
