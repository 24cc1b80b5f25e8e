"""The command line. A command's module is imported only when it runs, which keeps `--help` instant."""

import gc
import os
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, _SubParsersAction
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from cli import copy_options, dashboards_options, erase_options, harvest_options
from cli.data import describing_options, reading_options, recipe_options
from cli.research import options as research_options
from cli.terminal import say
from shared.errors import BadInput, TryAgain

STATUS = """exit status: 0 done; 2 unusable input or options; 3 outputs written, but some input was unreadable or a
configured service failed on it; 1 anything else"""


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="hemicycle", description="Analyse the responses to a public consultation.", epilog=STATUS
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(
        name: str, module: str, purpose: str, under: "_SubParsersAction[ArgumentParser]" = commands
    ) -> ArgumentParser:
        added = under.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(module=module)
        return added

    analyse = command("analyse", "cli.analyse", "turn a consultation's export into a report and data files")
    analyse.add_argument("files", nargs="*", type=Path, metavar="FILE", help="an export, as it was downloaded")
    analyse.add_argument("--out", type=Path, metavar="DIR", help="the folder for the outputs")
    analyse.add_argument("--consultation", metavar="ID", help="a later export under the same id adds and updates")
    analyse.add_argument("--replace", action="store_true", help="withdraw stored responses that these files lack")
    analyse.add_argument("--title", help="the consultation's title, for the report and the index")
    analyse.add_argument("--columns", type=Path, metavar="FILE", help="an edited columns.csv, to set columns' roles")
    themes = analyse.add_mutually_exclusive_group()
    themes.add_argument("--codebook", type=Path, metavar="FILE", help="an edited codebook.csv, to code the answers by")
    themes.add_argument("--rediscover", action="store_true", help="drop the stored themes and codebook, and start anew")
    analyse.add_argument(
        "--campaign-size", type=_from(2), metavar="N", help="a campaign's fewest senders (default: 10)"
    )
    analyse.add_argument("--index", action="store_true", help="also write the answers to a local OpenSearch")
    analyse.add_argument("--attachments", type=Path, metavar="DIR", help="the files that respondents uploaded")
    analyse.add_argument("--translator", choices=["local", "etranslation", "amazon", "none"], help="default: local")
    analyse.add_argument(
        "--translate", choices=["quotes", "all"], help="what the local model translates (default: quotes)"
    )
    analyse.add_argument("--translation-model", metavar="NAME", help="an OPUS-MT or T5 model on the hub, or its folder")
    trial = analyse.add_mutually_exclusive_group()
    trial.add_argument("--dry-run", action="store_true", help="only show how the files are read, and write columns.csv")
    trial.add_argument("--estimate", action="store_true", help="only print the calls and list price of a run on AWS")
    resume = command("resume", "cli.analyse", "finish the last run, if it was interrupted or failed")
    resume.add_argument("--out", type=Path, metavar="DIR", help="another folder than that run's")
    harvest_options.add_commands(command)
    erase_options.add_commands(command)
    novelty = command("novelty", "cli.novelty", "score how new each text of a table is, as JSON Lines on stdout")
    novelty.add_argument("file", type=Path, metavar="FILE", help="CSV, XLSX, XLS, ODS, JSON Lines or a JSON array")
    novelty.add_argument("--id", required=True, metavar="COL", help="the column that tells the records apart")
    novelty.add_argument("--text", required=True, action="append", metavar="COL", help="a column of text; repeatable")
    novelty.add_argument("--date", metavar="COL", help="compare each text only with those of earlier days")
    novelty.add_argument(
        "--method", choices=["prior", "lolvelty"], default="prior", help="lolvelty is EURITO's score (default: prior)"
    )
    for reader in analyse, novelty:
        reader.add_argument("--date-order", choices=["dmy", "mdy"], help="how to read a date such as 01/02/2024")
    for runner in analyse, resume, novelty:
        runner.add_argument("--workers", type=_from(1), metavar="N", help="worker processes (default: one a core)")
    data = command("data", "", "convert, describe, validate, build and publish datasets")
    data_command = partial(command, under=data.add_subparsers(dest="command", required=True, metavar="COMMAND"))
    for options in reading_options, describing_options, recipe_options:
        options.add_commands(data_command)
    boards = command("dashboards", "", "export or import the saved objects for OpenSearch Dashboards")
    dashboards_options.add_commands(partial(command, under=boards.add_subparsers(required=True, metavar="COMMAND")))
    research = command("research", "", "load research sources, and build their graph and indices")
    research_commands = research.add_subparsers(dest="command", required=True, metavar="COMMAND")
    research_options.add_commands(partial(command, under=research_commands), _from(1))
    copy_options.add_commands(command)
    command("runs", "cli.inspection", "list the workspace's runs").add_argument(
        "--json", action="store_true", help="as JSON Lines"
    )
    command("up", "cli.inspection", "keep mongod, OpenSearch and any graph running, and print their addresses")
    command("doctor", "cli.inspection", "check the set-up")
    return parser


def run(arguments: list[str]) -> int:
    options = build_parser().parse_args(arguments)
    try:
        module, _, function = options.module.partition(":")
        status = int(getattr(import_module(module), function or options.command)(options))
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough.
        return 128 + signal.SIGPIPE
    except BadInput as error:
        say(str(error))
        return 2
    except (TryAgain, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        resumable = options.command in ("analyse", "resume", "erase")
        say("Interrupted." + resumable * " `hemicycle resume` finishes a run that was under way.")
        return 130


def main() -> NoReturn:
    for ending in signal.SIGINT, signal.SIGTERM:
        signal.signal(ending, _interrupt)
    # The engine's parser makes millions of objects that stay, so frequent collection only costs time.
    gc.set_threshold(200_000)
    status = run(sys.argv[1:])
    with suppress(BrokenPipeError):
        sys.stdout.flush()
    # The engine's threads may still be waiting on a run that was interrupted.
    os._exit(status)


def _interrupt(*_: object) -> NoReturn:
    """A second signal ends the command at once. Workers and servers then stop by themselves."""
    for ending in signal.SIGINT, signal.SIGTERM:
        signal.signal(ending, signal.SIG_DFL)
    raise KeyboardInterrupt


def _from(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"must be a whole number from {least} up")
        return int(text)

    return number
