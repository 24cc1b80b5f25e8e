"""The workspace's database, for commands that run no machine."""

from collections.abc import Iterator
from contextlib import contextmanager

from cli.local.mongod import MONGOD
from cli.local.servers import Server
from cli.local.workspace import Workspace
from cli.terminal import say
from shared.connectors.documents import Database, connect


@contextmanager
def open_database(workspace: Workspace) -> Iterator[Database]:
    """Starts mongod, and no other server."""
    with Server(MONGOD, workspace, say) as mongod:
        mongod.wait()
        database = connect(mongod.url)
        with database.client:
            yield database
