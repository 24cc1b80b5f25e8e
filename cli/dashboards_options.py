"""The options of `hemicycle dashboards`."""

from pathlib import Path

from cli.data import AddCommand

LOGIN = "HEMICYCLE_DASHBOARDS_USER", "HEMICYCLE_DASHBOARDS_PASSWORD"


def add_commands(command: AddCommand) -> None:
    export = command("export", "cli.dashboards:export_objects", "write the saved objects as NDJSON")
    export.add_argument("url", nargs="?", metavar="URL", help="take them from this installation, as edited there")
    export.add_argument("--out", type=Path, metavar="FILE", help="a name that ends in .ndjson (default: stdout)")
    load = command("import", "cli.dashboards:import_objects", "add the dashboards to an installation, or reset them")
    load.add_argument("url", metavar="URL", help="the address of OpenSearch Dashboards; on AWS it ends in /_dashboards")
    load.add_argument("--file", type=Path, metavar="FILE", help="an export to import, in place of Hemicycle's own")
    for parser in export, load:
        parser.add_argument("--sigv4", action="store_true", help="sign requests with your AWS credentials")
        parser.add_argument("--tenant", default="", metavar="NAME", help="such as global (default: the user's own)")
        parser.epilog = "For basic authentication, set {} and {}.".format(*LOGIN)
