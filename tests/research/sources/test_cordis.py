import csv
import io
import lzma
import tarfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from shared.datasets.readers import members
from shared.errors import BadInput
from shared.research.model import KINDS, Output
from shared.research.ontology.documents import document
from shared.research.sources import catalogue
from shared.research.sources.joining import merge_outputs, ranked_pids
from shared.research.sources.values import amount
from tests.research.sources.files import load, projects, write, zipped

HEAD = "id;acronym;status;title;startDate;endDate;totalCost;ecMaxContribution;topics;subCall;objective;rcn\n"
ROW = '"101";"ONE";"CLO";"First";"2021-03-04";"2023-01-31";"0";"1234567,89";"T-1";"C-1";"Two\nlines";"7001"\n'
TABLES = {
    "project.csv": HEAD + ROW + '"102";"TWO";"SIGNED";"Second";"";"2024-05-31";"10.5";"";"T-1";"C-1";"";"7002"\n',
    "organization.csv": "projectID;organisationID;name;country;nutsCode;geolocation;rcn;order;role;ecContribution\n"
    "101;9001;Desert University;NA;;-22.5,17.1;1;1;coordinator;100,25\n"
    "101;9001;Desert University;NA;;-22.5,17.1;1;2;thirdParty;xxxxx\n"
    "101;;Island Lab;EL;EL303;;2;3;participant;5\n"
    "102;;Island Lab;UK;;;3;1;coordinator;6\n",
    "topics.csv": "projectID;topic;title\n101;T-1;A topic\n",
    "legalBasis.csv": "projectID;legalBasis;title;uniqueProgrammePart\n101;P.1;A programme;true\n",
    "euroSciVoc.csv": "projectID;euroSciVocCode;euroSciVocPath;euroSciVocTitle\n101;/1;/science/optics;optics\n",
    "webLink.csv": "projectID;physUrl;id;type\n101;https://one.example;a;relatedWebsite\n101;https://a.example;b;x\n",
    "webItem.csv": "language;uri;mimetype;projectID\nen;/a.png;image/png;101\n",
    "reportSummaries.csv": "id;title;projectID;attachment;rcn\n101_PS;Period 1;101;;8001\n",
    "projectPublications.csv": "id;title;authors;doi;projectID\n"
    "p1;Shared;A. One;https://doi.org/10.5555/ABC;101\np2;Shared;;10.5555/abc;102\np3;No DOI;;;101\n",
    "projectDeliverables.csv": "id;title;deliverableType;url;projectID\nd1;Plan;Report;https://d.example;101\n",
}


def category(classification, code):
    inner = f'<category classification="{classification}"><code>{code}</code></category>'
    return f"<relations><categories>{inner}</categories></relations>"


def xml(rcn=7001, contribution="100.25", root="project"):
    return f"""<?xml version="1.0" encoding="UTF-8"?><{root}><language>en</language><rcn>{rcn}</rcn><id>101</id>
    <title>First &amp; best</title><objective>Aim</objective><startDate>2021-03-04</startDate><relations><associations>
    <call type="relatedMasterCall"><rcn>5</rcn><identifier>C-1</identifier></call>
    <call type="relatedSubCall"><rcn>5</rcn><identifier>C-1</identifier></call>
    <programme type="relatedTopic"><code>T-1</code><title>A topic</title><frameworkProgramme>H2020</frameworkProgramme>
    </programme><organization type="coordinator" order="9" ecContribution="{contribution}" sme="false"><id>9001</id>
    <legalName>Desert University</legalName><address><street>1 Dune</street><city>Windhoek</city><country>NA</country>
    <other><nested>object</nested></other></address>{category("organizationActivityType", "/HES")}</organization>
    <result><rcn>8001</rcn><teaser>Went well</teaser>{category("collection", "/pubsum")}</result>
    <result><rcn>8002</rcn><id>p1</id><identifiers><doi>10.5555/abc</doi></identifiers>
    {category("collection", "/publication")}</result></associations></relations></project>"""


@pytest.fixture(scope="module")
def bulk(tmp_path_factory):
    records, aside = load("cordis", zipped(tmp_path_factory.mktemp("bulk") / "bulk.zip", TABLES))
    assert not aside
    return projects(records)


def test_side_tables_join_their_project(bulk):
    one = bulk[0]
    assert (one.id, one.grant, one.status, one.objective) == ("7001", "101", "CLOSED", "Two lines")
    assert [(topic.id, topic.title) for topic in one.topics] == [("T-1", "A topic")]
    assert (one.calls[0].id, one.funded_under[0].title, one.reports[0].rcn) == ("C-1", "A programme", "8001")
    assert (one.fields_of_science, one.website) == (["/science/optics"], "https://one.example")


def test_money_keeps_its_cents_and_an_unknown_cost_is_not_zero(bulk):
    assert [(each.ec_contribution, each.total_cost) for each in bulk] == [(1234567.89, None), (None, 10.5)]


def test_an_organisation_has_several_roles_and_na_is_namibia(bulk):
    first, second, third = bulk[0].participations
    assert [(each.type, each.contribution) for each in (first, second)] == [
        ("coordinator", 100.25),
        ("thirdParty", None),
    ]
    assert (first.organisation.country_name, first.organisation.latitude) == ("Namibia", -22.5)
    assert (third.organisation.country_code, third.organisation.nuts) == ("GR", ["EL", "EL3", "EL30", "EL303"])


def test_namesakes_without_an_id_stay_apart(bulk):
    greek, british = bulk[0].participations[2].organisation, bulk[1].participations[0].organisation
    assert (british.name, british.country_code) == (greek.name, "GB")
    assert greek.id != british.id


def test_a_publication_belongs_to_several_projects_and_needs_no_identifier(bulk):
    kinds = {each.id: each.kind for each in bulk[0].outputs}
    assert kinds == {"doi:10.5555/abc": "publication", "cordis:p3": "publication", "cordis:d1": "deliverable"}
    assert [each.id for each in bulk[1].outputs] == ["doi:10.5555/abc"]


def test_the_link_has_the_grant_number_and_the_year_falls_back_on_the_end(bulk):
    one, two = map(document, bulk)
    assert (one["id_of_project"], one["url_of_project"]) == ("7001", "https://cordis.europa.eu/project/id/101")
    assert (one["year_of_project"], two["year_of_project"]) == (2021, 2024)
    assert (one["booleanFlag_eu_project"], two["booleanFlag_eu_project"]) == (True, False)
    assert two["textBody_description_project"] is None


def test_workbooks_give_what_the_csv_gives(bulk, tmp_path):
    for name, content in TABLES.items():
        with xlsxwriter.Workbook(tmp_path / name.replace("csv", "xlsx"), {"strings_to_numbers": True}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(csv.reader(io.StringIO(content), delimiter=";")):
                sheet.write_row(number, 0, row)
    assert projects(load("cordis", tmp_path)[0]) == bulk


def test_malformed_rows_are_repaired_or_set_aside_with_line_and_reason(tmp_path):
    row = ROW.replace("Two\nlines", "Aim")
    quirk = row.replace('"Aim"', '""Alpha uses ""beta"";-and more.""').replace("7001", "7002")
    rows = [row, quirk, '"103";"SHORT"\n', row.replace("1234567,89", "lots"), row.replace('"7001"', '""'), row]
    rows.append(quirk.replace(";-and", " and"))
    records, aside = load("cordis", write(tmp_path, {"p.csv": HEAD + "".join(rows)}) / "p.csv")
    assert [each.id for each in projects(records)] == ["7001", "7001", "7002"]
    assert "and more" in projects(records)[2].objective
    assert aside == [
        ("p.csv", 3, "the row has 13 cells where the header has 12"),
        ("p.csv", 4, "the row has 2 cells where the header has 12"),
        ("p.csv", 5, '"lots" is not a number'),
        ("p.csv", 6, "it has no record number (rcn)"),
    ]


@pytest.mark.parametrize("root", ["project", 'project xmlns="http://cordis.europa.eu"'])
def test_xml_gives_a_whole_project(tmp_path, root):
    [project] = projects(load("cordis", write(tmp_path, {"p.xml": xml(root=root)}))[0])
    [partner] = project.participations
    assert (project.title, project.framework, len(project.calls)) == ("First & best", "H2020", 1)
    assert (partner.address, partner.activity_type, partner.contribution) == ("1 Dune\nWindhoek", "HES", 100.25)
    assert (project.reports[0].teaser, project.outputs[0].id) == ("Went well", "doi:10.5555/abc")


def test_a_result_in_a_file_of_its_own_joins_its_project(tmp_path):
    linked = "<associations><project><id>101</id></project></associations></relations>"
    result = f"<result><rcn>8001</rcn><summary>Long</summary>{category('collection', '/pubsum')}</result>"
    [project] = projects(
        load("cordis", write(tmp_path, {"p.xml": xml(), "r.xml": result.replace("</relations>", linked)}))[0]
    )
    assert [(each.teaser, each.summary) for each in project.reports] == [("Went well", "Long")]


def test_tables_take_nothing_from_the_xml_and_count_no_partner_twice(tmp_path):
    stored = {}
    for folder, contents in ("xml", {"p.xml": xml()}), ("csv", TABLES):
        for record in load("cordis", write(tmp_path / folder, contents))[0]:
            stored.setdefault((record.kind, record.id), {}).update(record.stated())
    project = projects([KINDS[kind].model_validate(fields) for (kind, _), fields in stored.items()])[0]
    assert (project.framework, project.calls[0].rcn, project.acronym) == ("H2020", "5", "ONE")
    assert sum(each.contribution for each in project.participations) == 105.25


def test_a_bad_file_or_partner_in_nested_archives_costs_only_itself(tmp_path):
    secret = write(tmp_path, {"secret.txt": "hidden"}) / "secret.txt"
    entity = f'<!DOCTYPE project [<!ENTITY e SYSTEM "{secret}">]><project><rcn>1</rcn><id>&e;</id></project>'
    inner = {"../a.xml": xml(1), "b.xml": xml(2)[:300], "c.xml": xml(3, "?"), "d.xml": entity, "info.pdf": "%PDF"}
    with tarfile.open(tmp_path / "all.tar.xz", "w:xz") as tar:
        tar.add(zipped(tmp_path / "xml.zip", inner), "xml.zip")
    records, aside = load("cordis", tmp_path / "all.tar.xz")
    assert [(each.id, len(each.participations)) for each in records] == [("1", 1), ("3", 0)]
    assert [each.file.removeprefix("all.tar.xz/xml.zip/") for each in aside] == ["c.xml", "b.xml", "d.xml"]
    assert "broken XML" in aside[1].reason
    assert "entities" in aside[2].reason


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("<!DOCTYPE html><html></html>", "is a web page"),
        ("<rows><row/></rows>", "no CORDIS project"),
        ("a,b\n1,2\n", "Its columns are a, b"),
        (b"PK\x03\x04broken", "may be damaged"),
        (lzma.compress(xml().encode())[:-40], "may be damaged"),
        (HEAD + ROW.replace("2021-03-04", "03/04/2021"), "day or the month first"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(BadInput, match=message):
        load("cordis", write(tmp_path, {"download": content}) / "download")


def test_archives_are_limited_in_depth_and_size(tmp_path, monkeypatch):
    content = xml().encode()
    for _ in range(5):
        content = lzma.compress(content, preset=0)
    with pytest.raises(BadInput, match="one inside another"):
        load("cordis", write(tmp_path, {"deep.xz": content}))
    monkeypatch.setattr(members, "MAX_ARCHIVE_BYTES", 100)
    with pytest.raises(BadInput, match="unpacks to more"):
        load("cordis", zipped(tmp_path / "big.zip", TABLES))


def test_test_mode_takes_a_sample_and_an_unknown_source_names_the_known(tmp_path):
    rows = (ROW.replace("101", str(n)).replace("7001", str(n)) for n in range(101, 1200))
    table = write(tmp_path, TABLES | {"project.csv": HEAD + "".join(rows)})
    sample = projects(load("cordis", table, sample=True)[0])
    assert 100 < len(sample) <= catalogue.SAMPLE
    assert len(sample[0].participations) == 3
    with pytest.raises(BadInput, match="cordis, openaire"):
        load("mag", table)


@given(st.integers(0, 10**13), st.sampled_from([",.", ".,", " ,", "_.", "_,"]))
def test_an_amount_is_the_same_however_it_is_spelled(cents, marks):
    spelled = f"{cents // 100:,}".replace(",", marks[0].strip("_")) + f"{marks[1]}{cents % 100:02}"
    assert amount(spelled) == cents / 100


@given(
    st.lists(st.sets(st.sampled_from(["doi:a", "doi:b", "pmid:1", "handle:h", "cordis:c"]), min_size=1)), st.randoms()
)
def test_merged_outputs_share_no_identifier_and_lose_none(groups, random):
    outputs = [Output(id=ranked_pids(pids)[0], kind="dataset", pids=ranked_pids(pids)) for pids in groups]
    merged = merge_outputs(outputs)
    assert sorted(pid for each in merged for pid in each.pids) == sorted(set().union(*groups))
    assert merge_outputs(random.sample(outputs, len(outputs))) == merged


@pytest.mark.parametrize(
    ("name", "field", "expected"),
    [("fp7_test_projects.csv", "calls", 59), ("reportSummaries.csv", "reports", 3521), ("topics.csv", "topics", 15341)],
)
def test_the_published_tables_load_whole(public_data, name, field, expected):
    records, aside = load("cordis", public_data / "research/cordis" / name)
    assert (sum(bool(getattr(each, field)) for each in records), aside) == (expected, [])
