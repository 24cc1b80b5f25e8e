import hashlib
from io import BytesIO
from zipfile import ZipFile

import feedparser
import pytest
import rdflib
from lxml import html

from shared.building.exchange.catalogue import write_catalogue
from shared.building.exchange.mirroring import mirror
from shared.building.exchange.releases import read_releases
from shared.building.runs import Run
from shared.building.steps import mirror_all
from shared.connectors.files import Folder

TITLE = '<script>"Trips" & more</script>'


def publish(bench, site, count):
    outcome = bench.write({"a.csv": f"mode,count\ntram,{count}\n"}, dataset={"title": TITLE}).build("--publish")
    assert outcome.status == 0, outcome.stderr
    folder = bench.store / "published"
    site.pages |= {f"/{path.relative_to(folder)}": path.read_bytes() for path in folder.rglob("*.*")}
    return read_releases(Folder(bench.store))[0]


def test_building_publishes_nothing(bench):
    assert bench.write({"a.csv": "mode,count\ntram,1\n"}, every="day").build().status == 0
    assert not (bench.store / "published").exists()


def test_each_new_package_is_a_version_in_the_page_the_feed_and_the_rdf(bench, site):
    assert [len(publish(bench, site, count)) for count in (5, 5, 6)] == [1, 1, 2]
    page = html.fromstring(site.pages["/index.html"])
    assert (page.findtext(".//h2"), page.findall(".//script")) == (TITLE, [])
    assert all(f"/{link}" in site.pages for link in page.xpath("//a/@href"))
    feed = feedparser.parse(f"{site.url}/feed.atom")
    assert (feed.bozo, feed.version, len({entry.id for entry in feed.entries})) == (False, "atom10", 2)
    graph = rdflib.Graph().parse(
        data=site.pages["/catalogue.ttl"], format="turtle", publicID=f"{site.url}/catalogue.ttl"
    )
    [dataset] = graph.objects(None, rdflib.DCAT.dataset)
    assert str(graph.value(dataset, rdflib.DCTERMS.title)) == TITLE
    assert set(map(str, graph.objects(None, rdflib.DCAT.downloadURL))) == {
        entry.enclosures[0].href for entry in feed.entries
    }


def test_a_mirror_copies_each_version_once_and_follows_a_return_to_an_earlier_one(bench, site, files):
    for count, copied in (5, 1), (6, 1), (5, 0):
        theirs = publish(bench, site, count)
        assert mirror(files, f"{site.url}/feed.atom", "city", pause=0).copied == copied
        ours, _ = read_releases(files)
        assert [(row.sha256, row.title) for row in ours] == [(row.sha256, TITLE) for row in theirs]
    assert files.path(f"published/{ours[0].package}").read_bytes() == site.pages[f"/{theirs[0].package}"]
    outcome = bench("mirror", f"{site.url}/feed.atom", "--prefix", "self")
    assert (outcome.status, "0 copied, 2 held" in outcome.stderr) == (0, True)
    assert bench("mirror", f"{site.url}/feed.atom", "--prefix", "local").status == 2


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("content", "SHA-256"), ("size", "larger"), ("dataset", "no usable `dataset`"), ("member", "unsafe path")],
)
def test_a_mirror_refuses_a_package_that_is_changed_or_unsafe(bench, site, files, fault, reason):
    [release] = publish(bench, site, 5)
    feed, package = site.pages["/feed.atom"].decode(), site.pages[f"/{release.package}"]
    if fault == "dataset":
        feed = feed.replace(">local/trips<", ">../local/trips<")
    elif fault == "member":
        with ZipFile(buffer := BytesIO(package), "a") as archive:
            archive.writestr("../outside.txt", "")
        package = buffer.getvalue()
        feed = feed.replace(release.sha256, hashlib.sha256(package).hexdigest())
        feed = feed.replace(f'"{release.size}"', f'"{len(package)}"')
    else:
        package = package[::-1] if fault == "content" else package * 2
    site.pages |= {"/feed.atom": feed, f"/{release.package}": package}
    [refusal] = mirror(files, f"{site.url}/feed.atom", "city", pause=0).refused
    assert (reason in refusal, files.versions("")) == (True, {})


def test_a_publisher_cannot_speak_for_another_prefix_or_break_the_catalogue(bench, site):
    [release] = publish(bench, site, 5)
    files = Folder(bench.store)
    files.path("published/local").rename(files.path("published/acme"))
    record = files.path(f"published/acme/trips/{release.version}/release.json")
    record.write_text(record.read_text().replace("{", '{"dataset": "local/trips", ', 1))
    files.path("published/acme/release.json").write_text("[")
    assert len(write_catalogue(files)) == 1
    assert [row.dataset for row in read_releases(files)[0]] == ["acme/trips"]


def test_a_scheduled_mirror_that_fails_stops_no_other(bench, site, files):
    publish(bench, site, 5)
    with files.writing("recipes/mirrors.yaml") as path:
        path.write_text(f"wrong: feed.atom\ncity: {site.url}/feed.atom\n")
    mirror_all(run := Run(files, "scheduled"))
    assert run.record.problems == ["wrong: 'feed.atom' is not an http or https address."]
    assert [row.dataset for row in read_releases(files)[0]] == ["city/local/trips"]
