"""The command line: parse, call the library, show.

Commands import the library inside their bodies, so that `--help` loads nothing heavy.
"""

import io
import sys
from collections.abc import Callable, Sequence

import typer

import highlit
from highlit.cli import files, models, progress, reading, simulation, start, teaching, team, terminal
from highlit.errors import InputError

COMMANDS: dict[str, Callable[..., None]] = {
    "demo": start.demo,
    "serve": start.serve,
    "init": start.init,
    "import": files.import_,
    "imports": files.imports,
    "dedup": files.dedup,
    "next": reading.next_,
    "label": reading.label,
    "maybe": reading.maybe,
    "skip": reading.skip,
    "undo": reading.undo,
    "show": reading.show,
    "search": reading.search,
    "keywords": teaching.keywords,
    "classes": teaching.classes,
    "settings": teaching.settings,
    "status": progress.status,
    "conflicts": team.conflicts,
    "resolve": team.resolve,
    "merge": team.merge,
    "full-text": team.full_text,
    "report": progress.report,
    "export": files.export,
    "backup": files.backup,
    "prepare": models.prepare,
    "predict": models.predict,
    "save-model": models.save_model,
    "simulate": simulation.simulate,
    "methods": models.methods,
}

# Rich's help pages would double the time that `--help` takes.
app = typer.Typer(rich_markup_mode=None, add_completion=False, pretty_exceptions_enable=False)
for _name, _command in COMMANDS.items():
    app.command(_name)(_command)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context, version: bool = typer.Option(False, "--version", help="Show the version.")
) -> None:
    """Sort a pile of text by reading little of it. To see how, run: highlit demo"""
    if context.invoked_subcommand is None:
        typer.echo(f"highlit {highlit.__version__}" if version else context.get_help())


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. Whatever the user can put right is reported in one line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a document may hold what the terminal cannot encode
    try:
        return int(app(arguments, prog_name="highlit", standalone_mode=False) or 0)
    except typer.TyperException as error:
        return _fail(error.format_message(), error.exit_code)
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _fail(message: str, status: int = 1) -> int:
    terminal.warn(f"Error: {message}")
    return status
