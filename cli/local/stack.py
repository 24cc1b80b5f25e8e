"""Everything that a run needs on one machine, started in the order that lets the slow parts overlap."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cli.local.endpoints import Callbacks, Services
from cli.local.mongod import MONGOD
from cli.local.opensearch import LARGE_EXPORT_BYTES, OPENSEARCH, OPTIMISING_OPENSEARCH
from cli.local.servers import Server
from cli.local.workers import Workers
from cli.local.workspace import Workspace
from lambdas.table import FUNCTIONS, Needs
from shared.connectors.files import Folder
from shared.errors import BadInput, TryAgain
from shared.run_records import new_run_id
from statemachines import definition_path

if TYPE_CHECKING:
    from cli.local.engine import Engine
    from shared.feedback.monitoring import Run
    from shared.feedback.store import Store

POLL_SECONDS = 0.05
Watch = Callable[[dict[str, Any]], None]


@dataclass(frozen=True)
class Stack:
    engine: Engine
    store: Store
    servers: list[Server]

    def follow(self, kind: type[Run], given: Mapping[str, Any], watch: Watch) -> dict[str, Any]:
        """Returns the record of a run that finished, and raises the error of one that did not."""
        record = self._execute(kind(self.store, new_run_id()), given, watch)
        if not (error := record.get("error")):
            return record
        if error["type"] == "BadInput":
            raise BadInput(error["message"])
        raise TryAgain(
            f"The run failed: {error['message']} ({error['type']}; details in {Workspace.locate().logs})."
            f" {_again(kind.machine)}"
        )

    def _execute(self, run: Run, given: Mapping[str, Any], watch: Watch) -> dict[str, Any]:
        """Runs a machine, shows `watch` its record as it goes, and returns the finished record."""
        from pymongo.errors import ConnectionFailure

        from shared.feedback.monitoring import Result

        execution = self.engine.start(definition_path(run.machine).read_text(), run.id, given)
        while self.engine.status(execution) == "RUNNING":
            for server in self.servers:
                if not server.alive():
                    message = f"{server.program.name} stopped during the run."
                    if self.servers[0].alive():
                        run.close(Result.FAILED, {"type": "ServerStopped", "message": message})
                    raise TryAgain(f"{message} Its log is {server.log}. {_again(run.machine)}")
            # The steps wait for a database that is starting again, and so does this.
            with suppress(ConnectionFailure):
                watch(run.record())
            time.sleep(POLL_SECONDS)
        run.close(Result.FAILED, {"type": "RunFailed", "message": "The run could not record its failure."})
        if not (record := run.record()):
            raise TryAgain("No step could run; the workers' log is in the workspace.")
        watch(record)
        return record


def _again(machine: str) -> str:
    return f"{'`hemicycle resume`' if machine == 'feedback' else 'The same command'} goes on from what is stored."


@contextmanager
def local_stack(
    workspace: Workspace,
    chosen: Mapping[str, str],
    *,
    index: bool,
    workers: int,
    say: Callable[[str], None],
    export_bytes: int = 0,
) -> Iterator[Stack]:
    """On leaving, a run that is still open is recorded as interrupted, and every process is stopped."""
    programs = [MONGOD, OPTIMISING_OPENSEARCH if export_bytes >= LARGE_EXPORT_BYTES else OPENSEARCH][: 1 + index]
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(program, workspace, say)) for program in programs]
        mongod, search = servers[0], servers[-1] if index else None
        services = stack.enter_context(Services(workspace.files))
        environment = shared_environment(workspace, mongod) | {
            **chosen,
            "HEMICYCLE_PROCESSING_STORE": str(workspace.files),
            "HEMICYCLE_ATTACHMENTS_STORE": str(workspace.attachments),
            "HEMICYCLE_ERASURE_KEY_FILE": str(workspace.erasure_key),
            "HEMICYCLE_ERASURE_SECRET": "",
            "HEMICYCLE_TOPICS_ROLE": "",
            "HEMICYCLE_SEARCH_URL": search.url if search else "",
            "HEMICYCLE_WORKFLOW_URL": services.url("states"),
        }
        afterwards = stack.enter_context(ExitStack())
        for folder in workspace.files, workspace.attachments:
            afterwards.callback(Folder(folder).remove_drafts)
        pool = stack.enter_context(Workers(workers, environment, workspace.logs / "workers.log"))

        def invoke(function: str, event: Any) -> dict[str, Any]:
            if search and Needs.SEARCH in FUNCTIONS[function].needs:
                search.wait()
            if function == "prepare_models":
                pool.start_all()
            return pool.invoke(function, event)

        services.invoke = invoke
        from shared.config import Settings
        from shared.feedback.monitoring import Run

        settings = Settings.read(environment)
        if settings.translator == "etranslation":
            settings.check_etranslation()
            stack.enter_context(_callbacks(settings.callback_port, invoke))
        yield start_engine(Run, servers, services, stack, afterwards)


def shared_environment(workspace: Workspace, mongod: Server) -> dict[str, str]:
    """What the workers of every machine are told."""
    return os.environ | {
        "HEMICYCLE_DOCUMENTS_URL": mongod.url,
        "HEMICYCLE_MODELS_STORE": str(workspace.cache),
        "HEMICYCLE_CACHE": str(workspace.cache),
        "no_proxy": f"127.0.0.1,{os.environ.get('no_proxy') or os.environ.get('NO_PROXY', '')}",
    }


def start_engine(
    kind: type[Run], servers: list[Server], services: Services, stack: ExitStack, afterwards: ExitStack
) -> Stack:
    """The first server is mongod. `afterwards` closes once the workers have stopped."""
    # These imports take as long as mongod and the first worker take to start.
    from cli.local.engine import Engine
    from shared.connectors.documents import connect
    from shared.feedback.monitoring import close_abandoned
    from shared.feedback.store import Store

    engine, mongod = stack.enter_context(Engine(services)), servers[0]
    mongod.wait()
    database = connect(mongod.url, serverSelectionTimeoutMS=5000)
    afterwards.enter_context(_naming_database_faults(mongod, kind.machine))
    afterwards.callback(database.client.close)
    store = Store(database)
    close_abandoned(store, kind)
    afterwards.callback(lambda: close_abandoned(store, kind) if mongod.alive() else None)
    return Stack(engine, store, servers)


@contextmanager
def _naming_database_faults(mongod: Server, machine: str) -> Iterator[None]:
    from pymongo.errors import PyMongoError

    try:
        yield
    except PyMongoError as error:
        raise TryAgain(f"mongod failed ({type(error).__name__}). Its log is {mongod.log}. {_again(machine)}") from None


def _callbacks(port: int, invoke: Callable[[str, Any], dict[str, Any]]) -> Callbacks:
    if not port:
        raise BadInput("eTranslation needs HEMICYCLE_CALLBACK_PORT, to which HEMICYCLE_CALLBACK_URL must lead.")
    try:
        return Callbacks(port, invoke)
    except OSError as error:
        raise BadInput(f"HEMICYCLE_CALLBACK_PORT {port} cannot be used: {error.strerror}.") from None
