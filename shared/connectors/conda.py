"""Programs and spaCy models from conda-forge. The user needs no conda."""

import asyncio
import fcntl
from pathlib import Path

from shared.errors import TryAgain


def installed(package: str, version: str, cache: Path) -> Path | None:
    prefix = cache / f"{package}-{version}"
    return prefix if (prefix / ".complete").exists() else None


def install(package: str, version: str, cache: Path, *, dependencies: bool = True) -> Path:
    """Returns the folder that holds the package. Once it is there, nothing is asked of the network."""
    if prefix := installed(package, version, cache):
        return prefix
    prefix = cache / f"{package}-{version}"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / f".{package}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not installed(package, version, cache):
            try:
                asyncio.run(_install(package, version, prefix, cache, dependencies))
            except Exception as error:  # rattler's exceptions share no base class
                cause = str(error).strip().splitlines()[0]
                raise TryAgain(f"{package} {version} could not be installed from conda-forge: {cause}") from error
            (prefix / ".complete").touch()
    return prefix


async def _install(package: str, version: str, prefix: Path, cache: Path, dependencies: bool) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    records = await rattler.solve(
        ["conda-forge"],
        [f"{package}={version}"],
        gateway=rattler.Gateway(cache_dir=cache / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    if dependencies:
        await rattler.install(records, target_prefix=prefix, cache_dir=cache / "packages", show_progress=False)
    else:
        record = next(record for record in records if record.name.normalized == package)
        await download_and_extract(rattler.Client(), record.url, prefix, record.sha256)
