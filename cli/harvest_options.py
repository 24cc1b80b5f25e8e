"""The options of `harvest`."""

from pathlib import Path

from cli.data import AddCommand


def add_commands(command: AddCommand) -> None:
    harvest = command("harvest", "cli.harvest", "download a publication's feedback from Have Your Say")
    harvest.add_argument("publication", metavar="PUBLICATION_ID", help="the portal's number for it, such as 14488")
    harvest.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for records and files")
