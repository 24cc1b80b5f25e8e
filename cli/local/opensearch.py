"""How to run OpenSearch. It refuses to run as root, so root runs it as `nobody`."""

import json
import os
import pwd
import shutil
from dataclasses import replace
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import mkdtemp

import platformdirs

from cli.local.keeper import bring_back
from cli.local.servers import Launch, Program, free_port
from cli.local.workspace import Workspace

# The packaged script starts three more JVMs first and tunes the server for weeks of service. These options keep what
# it needs to run, and favour a quick start.
JAVA_OPTIONS = (
    "-Xms256m",
    "-Xmx1g",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:MaxDirectMemorySize=512m",
    "-Djava.awt.headless=true",
    "-Djava.locale.providers=SPI,CLDR",
    "-Djna.nosys=true",
    "-Dio.netty.noUnsafe=true",
    "-Dio.netty.noKeySetOptimization=true",
    "-Dlog4j.shutdownHookEnabled=false",
    "-Dlog4j2.disable.jmx=true",
    "-Dopensearch.distribution.type=tar",
    "-Dorg.apache.lucene.store.MMapDirectory.sharedArenaMaxPermits=1",
)
# Java's optimising compiler delays the start by seconds, and then indexes two to three times as fast. It pays for
# itself after about 120,000 answers, which is what a real export of this size holds.
LARGE_EXPORT_BYTES = 8_000_000
LOGGING = """appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = [%d{ISO8601}][%p][%c{1.}] %m%n
rootLogger.level = info
rootLogger.appenderRef.console.ref = console
"""


def _programs_folder(workspace: Workspace) -> Path:
    if os.geteuid() == 0 and not _open_to_others(workspace.cache):
        return platformdirs.site_cache_path("hemicycle") / "programs"
    return workspace.cache / "programs"


def _launch(prefix: Path, workspace: Workspace, port: int, *, optimising: bool = False) -> Launch:
    program = prefix / "libexec/opensearch"
    (program / "plugins").mkdir(exist_ok=True)
    folder = home = workspace.home / "opensearch"
    bring_back(home)
    home.mkdir(mode=0o700, exist_ok=True)
    if os.geteuid() == 0 and not _open_to_others(workspace.home):
        # `nobody` cannot reach the workspace, so the folder is lent out for as long as the server runs.
        outside = Path(mkdtemp(prefix="hemicycle-", dir="/var/tmp"))
        outside.chmod(0o711)
        folder = Path(shutil.move(home, outside))
        home.symlink_to(folder)
    _configure(folder, port)
    account = {}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        for path in folder, *folder.rglob("*"):
            os.chown(path, nobody.pw_uid, nobody.pw_gid, follow_symlinks=False)
    paths = {
        "java.io.tmpdir": folder / "tmp",
        "opensearch.path.home": program,
        "opensearch.path.conf": folder / "config",
    }
    command = [
        str(prefix / "lib/jvm/bin/java"),
        *JAVA_OPTIONS,
        f"-XX:TieredStopAtLevel={4 if optimising else 1}",
        *(f"-D{name}={path}" for name, path in paths.items()),
        f"-javaagent:{program}/agent/opensearch-agent.jar",
        *("-cp", f"{program}/lib/*", "org.opensearch.bootstrap.OpenSearch"),
    ]
    return Launch(command, folder, {"LC_ALL": "C.UTF-8"}, account, None if folder == home else home)


def _configure(folder: Path, port: int) -> None:
    for name in "config", "data", "logs", "tmp":
        (folder / name).mkdir(exist_ok=True)
    settings = {
        "cluster.name": "hemicycle",
        "node.name": "hemicycle",
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": free_port(),
        "path.data": str(folder / "data"),
        "path.logs": str(folder / "logs"),
        # By default an index turns read-only on a disk that is 95% full, which may still have many GB free.
        "cluster.routing.allocation.disk.threshold_enabled": False,
    }
    (folder / "config/opensearch.yml").write_text(json.dumps(settings))
    (folder / "config/log4j2.properties").write_text(LOGGING)


def _open_to_others(folder: Path) -> bool:
    return all(path.stat().st_mode & 0o001 for path in (folder, *folder.parents) if path.exists())


def _answers(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=10)
    try:
        connection.request("GET", "/_cluster/health?wait_for_status=yellow&timeout=5s")
        return connection.getresponse().status == 200
    except OSError, HTTPException:
        return False
    finally:
        connection.close()


OPENSEARCH = Program("opensearch", "opensearch", "3.5", "http", _programs_folder, _launch, _answers)
OPTIMISING_OPENSEARCH = replace(OPENSEARCH, launch=partial(_launch, optimising=True))
