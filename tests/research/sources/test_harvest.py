import json
import time

import pytest

from shared.errors import BadInput, TryAgain
from shared.research.harvesting.harvest import HARVESTERS, harvest
from shared.research.harvesting.settings import HarvestSettings
from tests.research.services import LAST_YEAR, TODAY, Services, oai_record, product, work
from tests.research.sources.files import load

ARTICLES = [f"2001.0000{n}" for n in range(8)]
EXPECTED = {
    "arxiv": set(ARTICLES),
    "openalex": set(ARTICLES[:5]),
    "openaire": {f"openaire:101:od::{n}" for n in range(5)}
    | {"openaire:102:od::0", "openaire:102:od::9", "openaire:101:corda::101", "openaire:102:corda::102"},
}
every_source = pytest.mark.parametrize("source", HARVESTERS)


class Harvest:
    """Calls as the state machine does, keeping the cursor as JSON."""

    def __init__(self, services, files):
        self.services, self.files, self.cursor, self.settings = services, files, {}, {}
        self.subjects = {"arxiv": [], "openaire": ["101", "102", "103"], "openalex": ARTICLES}
        self.ids, self.aside, self.problems = set(), [], []

    def call(self, source, seconds=60, **options):
        settings = HarvestSettings.read(self.services.environment | self.settings)

        def subjects(after):
            return (each for each in sorted(self.subjects[source]) if each > after)

        deadline = time.monotonic() + seconds
        result = harvest(source, self.files, "tier-0/", self.cursor, settings, deadline, subjects, **options)
        self.cursor = json.loads(json.dumps(result.cursor))
        self.problems += result.problems
        for key in result.keys:
            records, aside = load(source, self.files.path(key))
            self.ids |= {each.id for each in records}
            self.aside += aside
        return result

    def finish(self, source, seconds=60):
        """How many requests it took."""
        before = len(self.services.requests)
        assert any(self.call(source, seconds).done for _ in range(50))
        return len(self.services.requests) - before


@pytest.fixture
def services():
    with Services() as running:
        yield running


@pytest.fixture
def run(services, files):
    return Harvest(services, files)


@every_source
@pytest.mark.parametrize("seconds", [60, -1])
def test_every_page_is_read_once_however_often_the_time_runs_out(run, source, seconds):
    assert run.finish(source, seconds) == {"arxiv": 5, "openaire": 8, "openalex": 4}[source]
    assert (run.ids, run.aside, run.problems) == (EXPECTED[source], [], [])


@every_source
@pytest.mark.parametrize("fault", [429, 503, "expire", "empty", "<html>Maintenance</html>", '{"results": [', ""])
def test_a_passing_fault_loses_nothing(run, services, source, fault):
    services.faults = {2: fault, 5: fault}
    run.finish(source)
    assert (run.ids, run.problems) == (EXPECTED[source], [])


@every_source
def test_a_lasting_fault_ends_in_try_again_and_the_harvest_resumes(run, services, source):
    services.faults = dict.fromkeys(range(2, 10), 429)
    assert not run.call(source).done
    with pytest.raises(TryAgain, match="429"):
        run.call(source)
    run.finish(source)
    assert run.ids == EXPECTED[source]
    assert services.requests.count(services.requests[0]) == 1


@every_source
def test_cursors_that_always_expire_are_reported_and_left_for_the_next_run(run, services, source):
    services.faults = dict.fromkeys(range(100), "expire")
    run.finish(source)
    assert len(run.problems) == 1
    services.faults = {}
    run.finish(source)
    assert run.ids == EXPECTED[source]


@every_source
def test_irregular_records_are_set_aside_and_the_rest_is_kept(run, services, source):
    services.articles.insert(
        1, (f"{LAST_YEAR}-03-01", oai_record("2001.99999", "<title>T</title><created>?</created>"))
    )
    services.products["101"] += ["text", {"id": None, "pids": None}]
    services.works.append(work(ARTICLES[6], cited_by_count="many", topics=None))
    run.finish(source)
    assert (run.ids, len(run.aside)) == (EXPECTED[source], 1 + (source == "openaire"))


@every_source
def test_a_sample_is_small_and_leaves_the_cursor(run, services, source):
    run.subjects = {name: [*ids, *map(str, range(3000, 3200))] for name, ids in run.subjects.items()}
    result = run.call(source, sample=True)
    assert (result.done, result.cursor, len(result.keys)) == (True, {}, 1)
    assert run.ids
    assert len(services.requests) <= 10


@every_source
def test_a_repeated_call_writes_the_same_keys(run, services, source):
    first = run.call(source)
    run.cursor, services.requests = {}, []
    assert run.call(source) == first


@every_source
def test_requests_keep_their_distance_across_calls(run, source, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    run.settings = {"HEMICYCLE_HARVEST_PAUSE": "50"}
    requests = run.finish(source, seconds=-1)
    assert sum(wait > 25 for wait in waits) == requests - 1


def test_arxiv_is_asked_only_for_what_changed(run, services):
    run.finish("arxiv")
    services.articles = [(TODAY, oai_record("2001.00009"))]
    assert run.finish("arxiv") == 1
    assert (services.requests[-1][1]["from"], "2001.00009" in run.ids) == (TODAY, True)
    run.settings = {"HEMICYCLE_ARXIV_SET": "cs"}
    assert run.finish("arxiv") == 2


def test_only_new_grants_are_asked_about_until_the_answers_are_old(run, services):
    run.finish("openaire")
    assert run.finish("openaire") == 0
    run.subjects["openaire"].append("100")
    services.products["100"] = [product(7)]
    assert (run.finish("openaire"), "openaire:100:od::7" in run.ids) == (2, True)
    run.settings = {"HEMICYCLE_HARVEST_AGAIN_DAYS": "0"}
    assert run.finish("openaire") == 10


def test_an_expired_access_token_is_renewed(run, services):
    services.needs_token, services.faults = True, {3: "expire"}
    run.settings = {"HEMICYCLE_OPENAIRE_REFRESH_TOKEN": "refresh"}
    run.finish("openaire")
    assert (run.ids, [path for path, _ in services.requests].count("/token")) == (EXPECTED["openaire"], 2)


def test_an_expired_token_that_cannot_be_renewed_keeps_what_was_harvested(run, services):
    services.needs_token, services.faults = True, {3: "expire"}
    run.settings = {"HEMICYCLE_OPENAIRE_TOKEN": "t0"}
    with pytest.raises(BadInput, match="new HEMICYCLE_OPENAIRE_TOKEN"):
        run.finish("openaire")
    assert len(run.ids) == 4
    run.settings = {"HEMICYCLE_OPENAIRE_TOKEN": "t1"}
    run.finish("openaire")
    assert run.ids == EXPECTED["openaire"]


@pytest.mark.parametrize(("source", "setting"), [("openalex", "OPENALEX_KEY"), ("openaire", "OPENAIRE_REFRESH_TOKEN")])
def test_a_refused_secret_is_named_and_not_shown(run, services, source, setting):
    services.faults, run.settings = {1: 401}, {f"HEMICYCLE_{setting}": "s3cret"}
    with pytest.raises(BadInput, match=setting) as raised:
        run.call(source)
    assert "s3cret" in services.requests[0][1].values()
    assert "s3cret" not in str(raised.value)


def test_one_refused_grant_is_reported_and_many_stop_the_harvest(run, services):
    services.faults = {1: 400}
    run.finish("openaire")
    assert (len(run.problems), "openaire:102:od::9" in run.ids) == (1, True)
    services.faults, run.subjects["openaire"] = dict.fromkeys(range(100), 404), list(map(str, range(200, 250)))
    with pytest.raises(BadInput, match="404"):
        run.call("openaire")


def test_a_published_article_is_found_by_its_page_on_arxiv(run, services):
    services.works = [
        work("", doi="10.5555/x", locations=[{"landing_page_url": f"http://arxiv.org/abs/{ARTICLES[0]}"}])
    ]
    run.finish("openalex")
    assert run.ids == {ARTICLES[0]}
