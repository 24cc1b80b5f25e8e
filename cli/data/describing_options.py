"""The options of the describing commands."""

from cli.data import AddCommand


def add_commands(command: AddCommand) -> None:
    pass
