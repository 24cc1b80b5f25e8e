import os
import secrets
from pathlib import Path

import pytest
from hypothesis import settings

from cli.local.mongod import MONGOD
from cli.local.opensearch import OPENSEARCH
from cli.local.servers import Server
from cli.local.workspace import Workspace
from shared.connectors import documents
from shared.connectors.files import Folder
from shared.feedback.store import Store
from tests.command import EXAMPLE, Command, write_table
from tests.letters import HEADER, campaign_rows

settings.register_profile("quick", max_examples=100, derandomize=True, database=None, deadline=None)
settings.load_profile("quick")

for name in list(os.environ):
    if name.startswith(("AWS_", "HEMICYCLE_")) and name not in ("AWS_CA_BUNDLE", "HEMICYCLE_CACHE"):
        del os.environ[name]
os.environ |= {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_DEFAULT_REGION": "eu-west-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    # Otherwise results would depend on whether the default translation model can be fetched.
    "HEMICYCLE_TRANSLATOR": "none",
    "CDK_DISABLE_CLI_TELEMETRY": "true",
    "JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION": "1",
    "JSII_SILENCE_WARNING_DEPRECATED_NODE_VERSION": "1",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share their fixtures, and those of the stacks share one folder of bundles."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("infra" if item.path.parent.name == "infra" else item.path.name))


@pytest.fixture(scope="session")
def cache():
    return Workspace.locate().cache


def serve(program, tmp_path_factory, cache):
    workspace = Workspace(tmp_path_factory.mktemp(program.name), cache)
    workspace.create()
    with Server(program, workspace, print) as server:
        server.wait()
        yield server


@pytest.fixture(scope="session")
def mongod(tmp_path_factory, cache):
    yield from serve(MONGOD, tmp_path_factory, cache)


@pytest.fixture(scope="session")
def opensearch(tmp_path_factory, cache):
    yield from serve(OPENSEARCH, tmp_path_factory, cache)


@pytest.fixture
def store(mongod):
    with documents.connect(mongod.url).client as client:
        name = secrets.token_hex(8)
        yield Store(client[name])
        client.drop_database(name)


@pytest.fixture
def files(tmp_path):
    return Folder(tmp_path / "bucket")


@pytest.fixture
def hemicycle(tmp_path):
    return Command(tmp_path)


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """One run on the bundled example. It also fetches the models, which tests of them rely on."""
    outcome = Command(tmp_path_factory.mktemp("example")).analyse(EXAMPLE)
    assert outcome.status == 0, outcome.stderr
    return outcome


@pytest.fixture(scope="session")
def campaigns(tmp_path_factory):
    folder = tmp_path_factory.mktemp("campaigns")
    outcome = Command(folder).analyse(write_table(folder / "t.csv", [HEADER, *campaign_rows()]))
    assert outcome.status == 0, outcome.stderr
    return outcome


@pytest.fixture(scope="session")
def public_data():
    """Real public data, which is no part of the repository."""
    folder = Path(os.environ.get("TEST_DATA") or Path(__file__).parents[2] / "shared/data")
    if not (folder / "consultations").is_dir():
        pytest.skip("the public test data is not here")
    return folder
