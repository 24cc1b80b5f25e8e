"""Neo4j on AWS, or any other server that speaks Bolt and Neo4j 5's Cypher. Values only ever travel as parameters."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from shared.config import PREFIX, Settings
from shared.connectors import aws
from shared.errors import BadInput, TryAgain

Row = dict[str, Any]
Query = Callable[[str, dict[str, Any]], list[Row]]
# The state machine repeats a step that fails, so the driver need only outlast a deadlock or a change of leader.
RETRY_SECONDS = 10
ADDRESS = re.compile(r"(bolt|neo4j)(\+s|\+ssc)?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?/?")


class Graph:
    """With no `database`, the user's home database is used."""

    def __init__(self, url: str, user: str, password: str, database: str | None = None) -> None:
        # The address is not quoted, as it may hold a password.
        if not ADDRESS.fullmatch(url):
            raise BadInput(
                f"The graph's address, {PREFIX}GRAPH_URL or `url` in its secret, must be like neo4j+s://HOST or"
                " bolt://HOST:7687, with no login in it."
            )
        self.database = database
        self.driver = neo4j.GraphDatabase.driver(
            url,
            auth=(user, password),
            max_transaction_retry_time=RETRY_SECONDS,
            telemetry_disabled=True,
            # Neo4j would warn of every label and property that nothing has yet.
            notifications_min_severity="OFF",
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.driver.close()

    def read(self, statement: str, **parameters: Any) -> Iterator[Row]:
        """The rows are fetched as they are used."""
        with self._session() as session:
            yield from map(dict, session.run(statement, parameters))

    def run(self, statement: str, **parameters: Any) -> None:
        self.write(lambda query: query(statement, parameters))

    def write(self, work: Callable[[Query], object]) -> None:
        """All that `work` does is one transaction, and it may be called again."""
        with self._session() as session:
            session.execute_write(lambda tx: work(lambda statement, given: list(map(dict, tx.run(statement, given)))))

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        """In a cluster even reads go to the leader, so that a step sees what the one before it wrote."""
        try:
            with self.driver.session(database=self.database, fetch_size=10_000) as session:
                yield session
        except AuthError:
            raise BadInput("The graph server refused the user name or the password.") from None
        except (DriverError, Neo4jError) as error:
            if error.is_retryable():
                raise TryAgain(f"The graph server is not available ({type(error).__name__}).") from error
            raise


def connect(settings: Settings) -> Graph:
    """A secret has `username` and `password`, and may have `url` and `database`."""
    login = {
        "url": settings.graph_url,
        "username": settings.graph_user,
        "password": settings.graph_password.get_secret_value(),
    }
    if settings.graph_secret:
        login |= aws.read_secret(settings.graph_secret)
    return Graph(login["url"].strip(), login["username"], login["password"], login.get("database"))
