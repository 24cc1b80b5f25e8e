"""The options of the recipe commands."""

from pathlib import Path

from cli.data import AddCommand


def add_commands(command: AddCommand) -> None:
    new = command("new", "cli.data.recipes_new", "start a recipe that builds at once")
    new.add_argument("folder", type=Path, metavar="DIR", help="a new folder, whose name is the dataset's")
    new.add_argument("--source", metavar="FILE|URL", help="the table to build from (default: a synthetic sample)")
    new.add_argument("--python", action="store_true", help="add a recipe.py")
    listing = command("list", "cli.data.recipes:list_recipes", "show which recipes can run, and why others cannot")
    listing.add_argument("folders", nargs="*", type=Path, default=[Path()], metavar="DIR", help="where to look")
    listing.add_argument("--json", action="store_true", help="as JSON Lines")
    build = command("build", "cli.data.recipes", "take recipes from their sources to packages, redoing what changed")
    build.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="a recipe, or a folder of them")
    build.add_argument("--offline", action="store_true", help="use what was downloaded before")
    build.add_argument("--out", type=Path, metavar="DIR", help="also copy each recipe's files to a folder in DIR")
    build.add_argument("--publish", action="store_true", help="add each new package to the workspace's catalogue")
    mirror = command("mirror", "cli.data.recipes", "copy another installation's packages into the catalogue")
    mirror.add_argument("feed", metavar="URL", help="its feed.atom")
    mirror.add_argument("--prefix", required=True, metavar="NAME", help="what to file its datasets under")
    unnest = command("unnest", "cli.data.recipes_relational", "turn nested records into relational tables")
    unnest.add_argument("file", type=Path, metavar="FILE", help="JSON, JSON Lines, YAML or XML")
    unnest.add_argument("--out", type=Path, required=True, metavar="DIR", help="an empty folder for the tables")
    unnest.add_argument("--to", choices=["jsonl", "csv"], default="jsonl", help="only jsonl (the default) keeps types")
    unnest.add_argument("--select", metavar="PATH", help="where the records are, as for `convert`")
    nest = command("nest", "cli.data.recipes_relational", "turn those tables back into JSON Lines, on stdout")
    nest.add_argument("folder", type=Path, metavar="DIR", help="the tables")
