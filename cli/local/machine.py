"""Running the research or the copy machine on one machine."""

import os
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from cli.local.endpoints import Services
from cli.local.mongod import MONGOD
from cli.local.servers import Program, Server
from cli.local.stack import Stack
from cli.local.workers import Workers, cores
from cli.local.workspace import Workspace
from cli.terminal import say
from lambdas.machines import MACHINE_FUNCTIONS, Reach
from shared.errors import BadInput, TryAgain

if TYPE_CHECKING:
    from shared.feedback.monitoring import Run


@contextmanager
def machine_stack(
    kind: "type[Run]", programs: Mapping[Reach, Program], settings: Mapping[str, str], workers: int | None
) -> Iterator[Stack]:
    """A function waits for the programs that it needs. `settings` are added to the workers' environment."""
    workspace = Workspace.locate()
    workspace.create()
    with ExitStack() as stack:
        waiting = f"Waiting for another {kind.machine} run in {workspace.home} to finish."
        stack.enter_context(workspace.running(lambda: say(waiting), kind.machine))
        mongod = stack.enter_context(Server(MONGOD, workspace, say))
        servers = {need: stack.enter_context(Server(program, workspace, say)) for need, program in programs.items()}
        services = stack.enter_context(Services(workspace.research))
        environment = os.environ | {
            "HEMICYCLE_DOCUMENTS_URL": mongod.url,
            "HEMICYCLE_RESEARCH_STORE": str(workspace.research),
            "HEMICYCLE_MODELS_STORE": str(workspace.cache),
            "HEMICYCLE_CACHE": str(workspace.cache),
            **{f"HEMICYCLE_{need.name}_URL": server.url for need, server in servers.items()},
            "no_proxy": f"127.0.0.1,{os.environ.get('no_proxy') or os.environ.get('NO_PROXY', '')}",
            **settings,
        }
        afterwards = stack.enter_context(ExitStack())
        pool = stack.enter_context(Workers(workers or cores(), environment, workspace.logs / f"{kind.machine}.log"))

        def invoke(function: str, event: Any) -> dict[str, Any]:
            for need in servers.keys() & MACHINE_FUNCTIONS[function].needs:
                servers[need].wait()
            return pool.invoke(function, event)

        services.invoke = invoke
        # These imports take as long as mongod and the first worker take to start.
        from cli.local.engine import Engine
        from shared.config import Settings
        from shared.connectors.documents import connect
        from shared.feedback.monitoring import close_abandoned
        from shared.feedback.store import Store

        Settings.read(environment)
        engine = stack.enter_context(Engine(services))
        mongod.wait()
        database = connect(mongod.url, serverSelectionTimeoutMS=5000)
        afterwards.callback(database.client.close)
        store = Store(database)
        close_abandoned(store, kind)
        afterwards.callback(lambda: close_abandoned(store, kind) if mongod.alive() else None)
        yield Stack(engine, store, [mongod, *servers.values()])


def follow(
    stack: Stack, kind: "type[Run]", given: Mapping[str, Any], watch: Callable[[dict[str, Any]], None]
) -> dict[str, Any]:
    """Returns the record of a run that finished, and raises the error of one that did not."""
    run_id = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(3)}"
    record = stack.execute(kind(stack.store, run_id), given, watch)
    if not (error := record.get("error")):
        return record
    if error["type"] == "BadInput":
        raise BadInput(error["message"])
    raise TryAgain(
        f"The run failed: {error['message']} ({error['type']}; details in {Workspace.locate().logs})."
        " The same command goes on from what is stored."
    )
