"""The options of the describing commands."""

from pathlib import Path

from cli.data import AddCommand
from cli.data.reading_options import add_reading_options

LANGUAGES = ["table-schema", "package", "json-schema", "xsd", "relax-ng", "kwalify"]


def add_commands(command: AddCommand) -> None:
    profile = command("profile", "cli.data.describing", "show each column's type, statistics and histogram")
    profile.add_argument("--json", action="store_true", help="as one JSON object")
    validate = command("validate", "cli.data.describing", "list the line, field and reason of each problem in a table")
    validate.add_argument("--schema", type=Path, metavar="FILE", help="a Table Schema or Data Package, JSON or YAML")
    validate.add_argument("--json", action="store_true", help="as JSON Lines")
    schema = command("schema", "cli.data.describing", "infer a table's schema, and write it in one of six languages")
    schema.add_argument("--to", type=str.lower, choices=LANGUAGES, default=LANGUAGES[0], help="default: %(default)s")
    schema.add_argument("--template", type=Path, metavar="FILE", help="what the datasets of a collection share")
    schema.add_argument("--edits", type=Path, metavar="FILE", help="corrections and additions for this dataset")
    schema.add_argument("--out", type=Path, metavar="FILE", help="where to write (default: stdout)")
    for parser in profile, validate, schema:
        parser.add_argument("file", type=Path, metavar="FILE", help="any table that `data convert` reads")
        parser.add_argument("--date-order", choices=["dmy", "mdy"], help="how to read a date such as 01/02/2024")
        parser.add_argument("--decimal-mark", choices=["point", "comma"], help="how to read a number such as 1,234")
        add_reading_options(parser)
