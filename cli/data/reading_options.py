"""The options of the reading commands."""

from cli.data import AddCommand


def add_commands(command: AddCommand) -> None:
    pass
