"""The harvest step: as much of one publication as fits in a function's time."""

import time
from functools import partial

from shared.connectors.files import Files
from shared.errors import BadInput, TryAgain
from shared.feedback import keys
from shared.feedback.erasing.tombstones import Tombstones
from shared.feedback.harvesting.harvest import Harvest
from shared.feedback.harvesting.portal import Portal
from shared.feedback.harvesting.stored import Harvested
from shared.feedback.monitoring import Run
from shared.feedback.store import Store

# Of Lambda's 900. The rest is for a request that is slow, and for joining the pages.
TURN_SECONDS = 480


class OutOfTime(Exception):
    """The next turn goes on from here."""


def take_turn(
    publication: str, portal: Portal, run: Run, store: Store, files: Files, seconds: float = TURN_SECONDS
) -> None:
    """Every turn makes at least one request. A fault of the portal makes the run partial, and no more."""
    deadline, asked = time.monotonic() + seconds, False

    def proceed(*_: object) -> None:
        nonlocal asked
        if asked and time.monotonic() > deadline:
            raise OutOfTime
        asked = True

    stored, outcome = Harvested(files, keys.harvest(publication)), "done"
    try:
        state = Harvest(publication, portal, stored, proceed, partial(Tombstones(store).has, publication)).run()
    except OutOfTime:
        outcome = "unfinished"
        store.monitoring.update_one(run.key, {"$inc": {"long_turns": 1}})
    except (TryAgain, BadInput) as error:
        outcome = "failed"
        run.note_problem(f"The harvest of publication {publication} stopped: {error}")
    else:
        for problem in state.problems():
            run.note_problem(f"Publication {publication}: {problem}")
        if state.records:
            ready = {"files": [stored.records], "attachments": stored.attachments, "consultation": publication}
            change = {"ready": ready | {"replace": state.complete}, "last": state.is_final()}
            store.followed.update_one({"_id": publication}, {"$set": change})
    run.note(**{f"harvests.{publication}": outcome})
