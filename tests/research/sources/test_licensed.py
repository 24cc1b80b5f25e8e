"""PATSTAT and companies. Both are licensed, so every row here is synthetic."""

import pytest

from shared.errors import BadInput
from shared.research.ontology.documents import document
from tests.research.sources.files import load, write, zipped

APPLICATIONS = [
    # id, family, office, filed, published, granted, citations, person
    (1, 10, "US", "2006-01-01", 2007, "Y", 4, 2),
    (2, 10, "EP", "2005-01-01", 2006, "Y", 9, 1),
    (3, 10, "JP", "2004-01-01", 2005, "N", 99, 1),
    (4, 20, "DE", "2005-01-01", 9999, "Y", 0, 1),
    (5, 30, "DE", "1999-01-01", 2000, "Y", 0, 1),
    (6, 40, "US", "2005-01-01", 2006, "Y", 0, 2),
    (7, 50, "GB", "2015-01-01", 2016, "Y", 0, 3),
    (8, 60, "GB", "2021-01-01", 2022, "Y", 0, 3),
    (9, 70, "HR", "2010-01-01", 2011, "Y", 0, 4),
    (10, 80, "DE", "9999-12-31", 2011, "Y", 0, 1),
    (11, 0, "DE", "2010-01-01", 2011, "Y", 0, 1),
    (12, 0, "US", "2010-01-01", 2011, "Y", 0, 2),
]
TABLES = {
    "tls201_part01.csv": "appln_id,docdb_family_id,appln_auth,appln_filing_date,earliest_publn_year,granted,"
    "nb_citing_docdb_fam\n"
    + "".join(",".join(map(str, row[:7])) + "\n" for row in APPLICATIONS)
    + "13,x,DE,,2010,Y,0\n",
    "tls202_part01.csv": "appln_id,appln_title_lg,appln_title\n1,en,Valve\n2,de,Ein viel längeres Ventil\n7,en,Pump\n",
    "tls203_part01.csv": "appln_id,appln_abstract_lg,appln_abstract\n1,en,Zinc valve.\n7,fr,Une pompe.\n",
    "tls203_part02.csv": "appln_id,appln_abstract_lg,appln_abstract\n2,en,A valve that is longer.\n",
    "tls906_part01.csv": "person_id,person_ctry_code,nuts\n1,DE,DE212\n2,US,\n3,GB,UKI31\n4,HR,HR050\n",
    "tls207_part01.csv": "person_id,appln_id\n" + "".join(f"{row[7]},{row[0]}\n" for row in APPLICATIONS),
    "tls209_part01.csv": "appln_id,ipc_class_symbol\n1,F16K   1/00\n2,F16K  31/02\n2,A61M5/00\n3,H01L 1/00\n",
    "tls229_part01.csv": "appln_id,nace2_code,weight\n1,28.10,1\n",
    "tls230_part01.csv": "appln_id,techn_field_nr,weight\n2,31,1\n",
    "tls801_part01.csv": "ctry_code,eu_member\nGB,\nHR,Y\n",
}


@pytest.fixture(scope="module")
def patents(tmp_path_factory):
    folder = tmp_path_factory.mktemp("patstat")
    parts = {f"{name}.zip": zipped(folder / "part.zip", {name: text}).read_bytes() for name, text in TABLES.items()}
    records, aside = load("patstat", zipped(folder / "edition.zip", parts))
    assert [each[1:] for each in aside] == [(14, '"x" is not a number')]
    return {each.id: each for each in records}


def test_selection_needs_a_real_year_after_2000_and_a_member_state_of_the_day(patents):
    assert set(patents) == {"10", "50", "80", "appln-11"}


def test_a_family_joins_all_its_granted_applications_in_filing_order(patents):
    found = document(patents["10"])
    assert (patents["10"].appln_id, found["terms_authCountry_patent"]) == (["2", "1"], ["EP", "US"])
    assert (found["date_of_patent"], found["year_of_patent"], found["count_citations_patent"]) == (
        "2005-01-01",
        2005,
        9,
    )
    assert (found["terms_ipc_patent"], found["terms_nace2_patent"]) == (["A61M", "F16K"], ["28.10"])
    assert (found["terms_personCountry_patent"], found["terms_personNuts_patent"]) == (["DE", "US"], ["DE212"])
    assert (found["id_family_patent"], found["terms_techFieldNumber_patent"]) == ("10", ["31"])


def test_english_comes_first_and_then_the_longest_text(patents):
    assert (patents["10"].title, patents["10"].abstract) == ("Valve", "A valve that is longer.")


def test_a_family_of_one_needs_no_abstract_and_a_placeholder_is_no_date(patents):
    assert (patents["80"].abstract, patents["80"].earliest_filing_date) == (None, None)


def test_only_foreign_text_is_marked_for_translation(patents):
    assert (patents["10"].foreign(), patents["50"].foreign()) == ({}, {"abstract": ("Une pompe.", "fr")})
    found = document(patents["50"].in_english({"abstract": "A pump."}))
    assert (found["textBody_abstract_patent"], found["booleanFlag_autotranslated_entity"]) == ("A pump.", True)
    assert found["terms_iso2lang_entity"] == ["en", "fr"]


def test_missing_tables_are_named(tmp_path):
    with pytest.raises(BadInput, match="tls206 and tls207"):
        load("patstat", write(tmp_path, dict(list(TABLES.items())[:2])))


@pytest.mark.parametrize(
    "table",
    [
        "name,country_code,long_description,founded_on,total_funding_usd,category_list,employee_count,homepage_url\n"
        'Acme,DEU,Baut Öfen,2012-03-25,1250000,"Energy,Heat",11-50,acme.example\n',
        "Company Name;Country;Description;Founded;Funding (USD);Industries;Employees;Website;Owner\r\n"
        'Acme ;Deutschland;Baut Öfen;25.03.2012;1.250.000,00;"Energy; Heat";11-50;acme.example;Private\r\n',
        "COMPANY\tHQ country\tAbout\tDate founded\tTotal funding USD\tTags\tStaff\tURL\n"
        "Acme\tGermany\tBaut Öfen\t3/25/2012\t$1,250,000\tEnergy|Heat\t11-50\tacme.example\n",
    ],
)
def test_companies_are_the_same_under_any_usual_headers(tmp_path, table):
    [company], _ = load("companies", write(tmp_path, {"c.csv": table}))
    found = {name: value for name, value in document(company).items() if value and "entity" not in name}
    assert len(found.pop("id_of_organisation")) == 32
    assert found == {
        "name_of_organisation": "Acme",
        "placeName_country_organisation": "Germany",
        "id_iso2_country": "DE",
        "id_iso3_country": "DEU",
        "id_isoNumeric_country": "276",
        "id_of_continent": "EU",
        "placeName_continent_organisation": "Europe",
        "booleanFlag_eu_organisation": True,
        "textBody_descriptive_organisation": "Baut Öfen",
        "date_birth_organisation": "2012-03-25",
        "cost_usd_funding": 1250000,
        "terms_subcategory_organisation": ["Energy", "Heat"],
        "count_employee_organisation": "11-50",
        "url_of_organisation": "acme.example",
    }
    assert company.foreign() == {"long_description": ("Baut Öfen", None)}


def test_a_company_without_a_place_is_kept_and_a_bad_row_is_set_aside(tmp_path):
    table = "id,name,country,founded\n1,Nowhere,,2012\n2,Desert,NA,n/a\n3,,FR,\n1,Again,FR,\n5,Late,FR,soon\n"
    records, aside = load("companies", write(tmp_path, {"c.csv": table}))
    assert [(each.country_code, each.founded_on) for each in records] == [(None, "2012-01-01"), ("NA", None)]
    assert [each.reason for each in aside] == [
        "it has no name",
        "an earlier row has the same id",
        '"soon" is not a date',
    ]


def test_a_table_without_names_is_refused(tmp_path):
    with pytest.raises(BadInput, match="needs a column such as Name"):
        load("companies", write(tmp_path, {"c.csv": "id,town\n1,Ghent\n"}))


def test_a_table_from_a_spreadsheet_keeps_its_ids_and_signs_and_loses_its_totals(tmp_path):
    table = "name,city,lat,lon\nO\u0308fen,Lima,\u221212.0,\u221277.0\nÖfen,Lima,,\nTotal,Paris,,\nTotal,,-12,-77\n"
    records, aside = load("companies", write(tmp_path, {"c.csv": table}))
    assert [(each.name, each.latitude) for each in records] == [("Öfen", -12), ("Total", None)]
    assert [each.reason for each in aside] == [
        "an earlier row has the same name, city and country",
        "it is a row of totals",
    ]
