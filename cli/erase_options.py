"""The options of `erase`."""

from pathlib import Path

from cli.data import AddCommand


def add_commands(command: AddCommand) -> None:
    erase = command("erase", "cli.erase", "remove respondents from all that is stored, and keep them out")
    erase.add_argument(
        "ids", nargs="+", metavar="ID", help="a response's feedback_id, or the e-mail address that it was"
    )
    erase.add_argument("--consultation", metavar="ID", help="where to look (default: in all of them)")
    erase.add_argument("--out", type=Path, metavar="DIR", help="a folder for the outputs, written anew")
