import subprocess

from shared.connectors import conda
from shared.hashing import digest
from shared.reporting.dashboards.boards import ndjson


def test_a_function_in_the_network_imports_the_dashboards_whenever_they_change(assembly, cache):
    stack = type(assembly)(assembly.folder, "Dashboards")
    [resource], function = stack.of("CloudFormation::CustomResource"), stack.functions["dashboards"]
    assert resource["Objects"] == digest(ndjson().decode())
    assert function["VpcConfig"]
    assert {"es:ESHttpPost", "es:ESHttpPut"} <= stack.actions(function)
    assert all(action.startswith("es:ESHttp") for action in stack.actions(function))
    python = conda.install("python", "3.13", cache / "programs") / "bin/python"
    module = function["Handler"].rpartition(".")[0]
    subprocess.run(
        [python, "-S", "-B", "-c", f"from {module} import handler"], cwd=stack.bundle("dashboards"), check=True
    )
