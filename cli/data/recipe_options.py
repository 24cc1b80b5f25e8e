"""The options of the recipe commands."""

from cli.data import AddCommand


def add_commands(command: AddCommand) -> None:
    pass
