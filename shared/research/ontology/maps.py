"""For each kind of record, the tier-1 name of each source field. A field that is not listed is not published."""

from typing import Any

from shared.research.ontology.vocabulary import QUANTITIES

ENTITY = {"entity": "type_of_entity"}
WRITTEN = ENTITY | {
    "ngrams": "terms_tokens_entity",
    "translated": "booleanFlag_autotranslated_entity",
    "languages": "terms_iso2lang_entity",
}
ORGANISATION = {
    "id": "id_of_organisation",
    "name": "name_of_organisation",
    "city": "placeName_city_organisation",
    "coordinates": "coordinate_of_city",
    "country": "placeName_country_organisation",
    "country_alpha_2": "id_iso2_country",
    "country_alpha_3": "id_iso3_country",
    "country_numeric": "id_isoNumeric_country",
    "continent_alpha_2": "id_of_continent",
    "continent_name": "placeName_continent_organisation",
    "is_eu": "booleanFlag_eu_organisation",
    "nuts_0": "terms_nuts0_organisation",
    "nuts_1": "terms_nuts1_organisation",
    "nuts_2": "terms_nuts2_organisation",
    "nuts_3": "terms_nuts3_organisation",
    "nuts_edition": "id_nutsEdition_organisation",
}
MAPS = {
    "projects": {
        **WRITTEN,
        "description": "textBody_description_project",
        "ec_contribution": "cost_ecFunding_project",
        "end_date_code": "date_ended_project",
        "framework": "name_framework_project",
        "link": "url_of_project",
        "rcn": "id_of_project",
        "start_date_code": "date_started_project",
        "status": "status_of_project",
        "title": "title_of_project",
        "total_cost": "cost_total_project",
        "year": "year_of_project",
        "novelty": "metric_novelty_project",
        "grant": "id_grant_project",
        "acronym": "name_acronym_project",
        "funding_scheme": "type_of_funding",
        "keywords": "terms_keywords_project",
        "fields_of_science": "terms_fieldsOfStudy_project",
        "calls": "terms_calls_project",
        "topics": "terms_topics_project",
        "institutes": "terms_institutes_project",
        "institute_ids": "terms_instituteIds_project",
        "countries": "terms_countries_project",
        "is_eu": "booleanFlag_eu_project",
        "outputs": "count_outputs_project",
        "nuts_0": "terms_nuts0_project",
        "nuts_1": "terms_nuts1_project",
        "nuts_2": "terms_nuts2_project",
        "nuts_3": "terms_nuts3_project",
        "nuts_edition": "id_nutsEdition_project",
    },
    "organisations": {
        **ENTITY,
        **ORGANISATION,
        "short_name": "name_acronym_organisation",
        "projects": "count_projects_organisation",
        "coordinated": "count_coordinated_organisation",
        "contribution": "cost_ecFunding_organisation",
        "betw": "metric_betweenness_organisation",
        "degree": "count_degree_organisation",
        "pagerank": "metric_pagerank_organisation",
        "community": "id_community_organisation",
    },
    "articles": {
        **WRITTEN,
        "_fields_of_study": "terms_fieldsOfStudy_article",
        "abstract": "textBody_abstract_article",
        "authors": "terms_authors_article",
        "categories": "terms_category_article",
        "citation_count": "count_citations_article",
        "countries": "terms_countries_article",
        "created": "date_created_article",
        "doi": "id_digitalObjectIdentifier_article",
        "fields_of_study": "json_fieldsOfStudy_article",
        "has_multinational": "booleanFlag_multinational_article",
        "id": "id_of_article",
        "institutes": "terms_institutes_article",
        "is_eu": "booleanFlag_eu_article",
        "nested_categories": "json_category_article",
        "nested_location": "json_location_article",
        "normalised_citation": "metric_citations_article",
        "nuts_0": "terms_nuts0_article",
        "nuts_1": "terms_nuts1_article",
        "nuts_2": "terms_nuts2_article",
        "nuts_3": "terms_nuts3_article",
        "regions": "terms_regions_article",
        "title": "title_of_article",
        "tokens": "terms_tokens_article",
        "year": "year_of_article",
        "novelty": "metric_novelty_article",
        "institute_ids": "terms_instituteIds_article",
        "nuts_edition": "id_nutsEdition_article",
        "link": "url_of_article",
    },
    "patents": {
        **WRITTEN,
        "abstract": "textBody_abstract_patent",
        "appln_auth": "terms_authCountry_patent",
        "ctry": "terms_personCountry_patent",
        "earliest_filing_date": "date_of_patent",
        "earliest_filing_year": "year_of_patent",
        "id": "id_family_patent",
        "ipc": "terms_ipc_patent",
        "is_eu": "booleanFlag_eu_patent",
        "nace2": "terms_nace2_patent",
        "nb_citing_docdb_fam": "count_citations_patent",
        "nuts": "terms_personNuts_patent",
        "tech": "terms_techFieldNumber_patent",
        "title": "title_of_patent",
        "novelty": "metric_novelty_patent",
    },
    "companies": {
        **WRITTEN,
        **ORGANISATION,
        "address": "address_of_organisation",
        "aliases": "terms_alias_organisation",
        "category_groups_list": "terms_category_organisation",
        "category_list": "terms_subcategory_organisation",
        "cb_url": "url_crunchBase_organisation",
        "closed_on": "date_closed_organisation",
        "country_mentions": "terms_countryTags_organisation",
        "employee_count": "count_employee_organisation",
        "facebook_url": "url_facebook_organisation",
        "founded_on": "date_birth_organisation",
        "homepage_url": "url_of_organisation",
        "investor_names": "terms_names_funders",
        "last_funding_on": "date_last_funding",
        "linkedin_url": "url_linkedIn_organisation",
        "long_description": "textBody_descriptive_organisation",
        "num_exits": "count_exits_funding",
        "num_funding_rounds": "count_rounds_funding",
        "parent_id": "id_parent_organisation",
        "primary_role": "type_of_organisation",
        "region": "placeName_region_organisation",
        "roles": "terms_roles_organisation",
        "short_description": "textBody_summary_organisation",
        "state_code": "id_state_organisation",
        "state_name": "placeName_state_organisation",
        "status": "status_of_organisation",
        "total_funding_usd": "cost_usd_funding",
        "twitter_url": "url_twitter_organisation",
        "updated_at": "date_updated_organisation",
        "novelty": "metric_novelty_organisation",
    },
    "institutions": {
        **ENTITY,
        **ORGANISATION,
        "names": "terms_alias_organisation",
        "acronyms": "terms_acronym_organisation",
        "region": "placeName_region_organisation",
        "status": "status_of_organisation",
        "types": "terms_category_organisation",
        "grid": "id_grid_organisation",
        "website": "url_of_organisation",
    },
}
KEYWORD = {"type": "keyword", "ignore_above": 1000}
SHAPES: dict[str, dict[str, Any]] = {
    "keyword": KEYWORD,
    "object": {"properties": {"value": KEYWORD, "ancestors": KEYWORD, "level": {"type": "integer"}}},
}
SEARCHABLE = {"name_of_organisation", "terms_alias_organisation", "terms_authors_article"}


def index_properties(kind: str) -> dict[str, dict[str, Any]]:
    """The `properties` of an OpenSearch mapping. Names can be counted as they are, and searched under `.text`."""
    types = {name: QUANTITIES[name.partition("_")[0]] for name in MAPS[kind].values()}
    if kind == "companies":
        # Exports give ranges, such as 11-50.
        types["count_employee_organisation"] = "keyword"
    return {
        name: SHAPES.get(held, {"type": held}) | ({"fields": {"text": {"type": "text"}}} if name in SEARCHABLE else {})
        for name, held in types.items()
    }


def index_definition(kind: str) -> dict[str, Any]:
    settings = {"number_of_shards": 1, "auto_expand_replicas": "0-1", "refresh_interval": "30s"}
    return {"settings": settings, "mappings": {"dynamic": "strict", "properties": index_properties(kind)}}
