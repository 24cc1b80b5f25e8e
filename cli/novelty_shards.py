"""Scoring shards in worker processes, which share nothing but the files in one folder."""

import os
import pickle
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import active_children, get_context, parent_process
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np

from cli.local.workers import ONE_THREAD
from shared.errors import TryAgain
from shared.text.arrays import Ints, Keys
from shared.text.novelty.index import Index, merge
from shared.text.novelty.records import Novelty, Shard
from shared.text.novelty.shards import METHODS

T = TypeVar("T")
KEYS, LENGTHS = "index.keys", "lengths.npy"


def score_shards(
    shards: Iterable[Shard], method: str, workers: int, progress: Callable[[str, int, int], None]
) -> Generator[Novelty]:
    """In the order of the rows. `progress` is told a step's name, and how many of how many shards are done."""
    with TemporaryDirectory(prefix="hemicycle-") as scratch, _pool(workers) as pool:
        folder, started = Path(scratch), []
        paths: list[Path] = []

        def each(step: str, results: Iterable[T]) -> Iterator[T]:
            for done, result in enumerate(results, 1):
                progress(step, done, len(paths))
                yield result

        for shard in shards:
            paths.append(path := folder / f"{shard.first}.shard")
            path.write_bytes(pickle.dumps(shard))
            started.append(pool.submit(_index, method, path))
        np.save(folder / LENGTHS, np.vstack(list(each("Index", (future.result() for future in started)))))
        with (folder / KEYS).open("wb") as file:
            for keys in merge([_mapped(path.with_suffix(".keys")) for path in paths]):
                file.write(keys.data)
        for path in paths:
            path.with_suffix(".keys").unlink()
        for scores in each("Novelty", pool.map(_score, [method] * len(paths), paths)):
            yield from scores


def _index(method: str, path: Path) -> Ints:
    index, kept = METHODS[method].index(pickle.loads(path.read_bytes()))
    path.write_bytes(pickle.dumps(kept))
    path.with_suffix(".keys").write_bytes(index.keys.data)
    return index.lengths


def _score(method: str, path: Path) -> list[Novelty]:
    index = Index(_mapped(path.with_name(KEYS)), np.load(path.with_name(LENGTHS)))
    return METHODS[method].score(pickle.loads(path.read_bytes()), index)


def _mapped(path: Path) -> Keys:
    return np.asarray(np.memmap(path, np.uint64, "r")) if path.stat().st_size else np.empty(0, np.uint64)


@contextmanager
def _pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    os.environ.update(ONE_THREAD)
    with ProcessPoolExecutor(workers, get_context("spawn"), _start_worker) as pool:
        try:
            yield pool
        except BrokenProcessPool:
            raise TryAgain("A worker ended before it finished its shard; fewer --workers need less memory.") from None
        except BaseException:
            for worker in active_children():
                worker.kill()
            raise


def _start_worker() -> None:
    """The command answers Ctrl-C for its workers, and they end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_command, daemon=True).start()


def _end_with_command() -> None:
    if command := parent_process():
        command.join()
        os._exit(1)
