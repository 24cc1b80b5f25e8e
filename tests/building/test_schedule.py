from datetime import timedelta

import pytest

from shared.building.recipes import Recipe
from shared.building.runs import LEASE_KEY, Lease, Run, now, plan
from shared.building.workshop import save


@pytest.mark.parametrize(
    ("result", "hours", "changed", "due"),
    [
        ("SUCCEEDED", 2, False, 0),
        ("SUCCEEDED", 23.9, False, 1),
        ("PARTIAL", 2, True, 1),
        ("FAILED", 0.5, False, 1),
        ("RUNNING", 0.5, True, 0),
        ("RUNNING", 2, False, 1),
    ],
)
def test_a_recipe_is_due_when_old_changed_or_unfinished_but_not_during_another_run(files, result, hours, changed, due):
    with files.writing("recipes/trips/recipe.yaml") as path:
        path.write_text("source: {file: a.csv}")
    (table := files.path("recipes/trips/a.csv")).write_text("n\n1\n")
    earlier, recipe, then = Run(files, "earlier"), Recipe(files, "recipes/trips"), now() - timedelta(hours=hours)
    earlier.begin(recipe)
    earlier.note(recipe, result=result, started=then)
    save(files, LEASE_KEY, Lease(run_id="earlier", renewed=then))
    if result != "RUNNING":
        earlier.close()
    if changed:
        table.write_text("n\n1\n2\n")
    assert plan(Run(files, "scheduled"), {}).count == due
