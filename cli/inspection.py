"""`hemicycle up`, `hemicycle runs` and `hemicycle doctor`: looking into a workspace."""

import json
import os
import shutil
import sys
import time
from argparse import Namespace
from contextlib import ExitStack

from cli.local.bolt import BOLT
from cli.local.mongod import MONGOD
from cli.local.opensearch import OPENSEARCH
from cli.local.servers import Server
from cli.local.workspace import Workspace
from cli.terminal import printable, say
from shared.errors import BadInput, TryAgain

LEAST_FREE_GB = 3


def up(options: Namespace) -> int:
    workspace = Workspace.locate()
    workspace.create()
    password = workspace.home / "graph/password"
    with ExitStack() as stack:
        programs = [MONGOD, OPENSEARCH, BOLT][: 2 + password.exists()]
        mongod, search, *graphs = servers = [stack.enter_context(Server(each, workspace, say)) for each in programs]
        for server in servers:
            server.wait()
        print(f"MongoDB     {mongod.url}/hemicycle\nOpenSearch  {search.url}", flush=True)
        for graph in graphs:
            print(f"Graph       {graph.url}  (user root, password in {password})", flush=True)
        say("Other commands on this workspace share these servers. Ctrl-C stops them.")
        try:
            while all(server.alive() for server in servers):
                time.sleep(0.5)
        except KeyboardInterrupt:
            return 0
        raise TryAgain(f"A server stopped; the logs are in {workspace.logs}.")


def runs(options: Namespace) -> int:
    workspace = Workspace.locate()
    if not (workspace.home / MONGOD.name).exists():
        say(f"There are no runs in {workspace.home}.")
        return 0
    with Server(MONGOD, workspace, say) as mongod:
        from shared.connectors.documents import connect
        from shared.feedback.monitoring import WHOLE_RUN, close_abandoned
        from shared.feedback.store import Store
        from shared.runs import RUNS

        mongod.wait()
        database = connect(mongod.url)
        with database.client:
            store = Store(database)
            with workspace.idle() as idle:
                if idle:
                    close_abandoned(store)
            for kind in RUNS:
                with workspace.idle(kind.machine) as idle:
                    if idle:
                        close_abandoned(store, kind)
            whole = {"type": {"$in": [WHOLE_RUN, *(kind.kind for kind in RUNS)]}}
            records = list(store.monitoring.find(whole, {"progress": 0}, sort=[("run_start_date", 1)]))
    if not options.json:
        print(f"{'run':23} {'result':12} {'read':>8} {'set aside':>9} {'new answers':>11}  consultation or error")
    for record in records:
        print(json.dumps(record, default=lambda date: date.isoformat()) if options.json else printable(_line(record)))
    return 0


def _line(record: dict[str, object]) -> str:
    error, consultations = record.get("error"), record.get("consultations")
    about = (
        error["message"]
        if isinstance(error, dict)
        else " ".join(consultations)
        if isinstance(consultations, list)
        else ""
    )
    machine = f"({record['machine']}) " if "machine" in record else ""
    read, set_aside = (record.get(name, record.get(f"responses_{name}", 0)) for name in ("read", "set_aside"))
    counts = f"{read:8,} {set_aside:9,} {record['number_items']:11,}"
    return f"{record['run_id']:23} {record['result']:12} {counts}  {machine}{about}"


def doctor(options: Namespace) -> int:
    """Downloads nothing. A program or a model that is missing is no fault, since a run fetches it."""
    from shared.config import Settings
    from shared.connectors import conda, models

    workspace, faults = Workspace.locate(), 0

    def report(subject: str, finding: object, *, fault: bool = False) -> None:
        nonlocal faults
        faults += fault
        print(printable(f"{'FAULT' if fault else 'ok':6}{subject:12}{finding}"))

    report("python", f"{sys.version.split()[0]} on {sys.platform}")
    for subject, folder in ("workspace", workspace.home), ("cache", workspace.cache):
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        free, writable = shutil.disk_usage(nearest).free / 1e9, nearest.is_dir() and os.access(nearest, os.W_OK)
        state = f"{free:.0f} GB free" if writable else "not writable"
        report(subject, f"{folder} ({state})", fault=not writable or free < LEAST_FREE_GB)
    try:
        settings = Settings.read({"HEMICYCLE_TRANSLATOR": "local", **os.environ})
        if settings.translator == "etranslation":
            settings.check_etranslation()
        report("settings", f"analyser {settings.analyser}, translator {settings.translator}")
    except BadInput as error:
        report("settings", error, fault=True)
    for program in MONGOD, OPENSEARCH:
        prefix = conda.installed(program.package, program.version, program.programs_folder(workspace))
        report(program.name, prefix or "installed on first use")
    encoder = workspace.cache / models.ENCODER_PREFIX
    report("encoder", encoder if encoder.exists() else "downloaded on first use")
    return 1 if faults else 0
