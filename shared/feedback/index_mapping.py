"""The `feedbacks` index: every field of DORIS's index, and those that Hemicycle adds."""

from typing import Any

from shared.connectors.documents import FORMAT_VERSION
from shared.text.analysis import ENTITY_TYPES

INDEX = "feedbacks"
# A term over 32,766 bytes would reject its whole document, and a character takes up to four.
KEYWORD = {"type": "keyword", "ignore_above": 8191}
TEXT = {"type": "text"}
ENGLISH = {"type": "text", "analyzer": "english"}
DATE = {"type": "date"}

FIELDS: dict[str, dict[str, Any]] = {
    "attachment_english_text_filepath": KEYWORD,
    "attachment_english_text_kw": KEYWORD,
    "attachment_english_text_t": ENGLISH,
    "attachment_language_code": KEYWORD,
    "attachment_name": KEYWORD,
    "attachment_original_filepath": KEYWORD,
    "attachment_original_text": TEXT,
    "attachment_topics": KEYWORD,
    "attachment_topics_all": KEYWORD,
    "closed_answer_ids": KEYWORD,
    "closed_answer_ids_options": KEYWORD,
    "closed_answer_texts": KEYWORD,
    "closed_answer_texts_options": KEYWORD,
    "consultation_author_email": KEYWORD,
    "consultation_author_name": KEYWORD,
    "consultation_end_date": DATE,
    "consultation_id": KEYWORD,
    "consultation_kind": KEYWORD,
    "consultation_short_name": KEYWORD,
    "consultation_start_date": DATE,
    "consultation_title_kw": KEYWORD,
    "consultation_title_t": TEXT,
    "consultation_title_url": KEYWORD,
    "consultation_type": KEYWORD,
    "consultation_units": KEYWORD,
    "dq_approved": {"type": "boolean"},
    "dq_description": KEYWORD,
    "feedback_country": KEYWORD,
    "feedback_country_1MM_div_population": {"type": "double"},
    "feedback_country_iso_code": KEYWORD,
    "feedback_id": KEYWORD,
    "freetext_answer": TEXT,
    "freetext_answer_english_kw": KEYWORD,
    "freetext_answer_english_t": ENGLISH,
    "freetext_answer_length": {"type": "integer"},
    "freetext_entities": KEYWORD,
    # A dot makes a path, so the underscore keeps this object apart from the field above.
    **{f"freetext_entities_.{kind}": KEYWORD for kind in ENTITY_TYPES},
    "freetext_key_phrases": KEYWORD,
    "freetext_language_code": KEYWORD,
    "freetext_sentiment": KEYWORD,
    "question_group_id": KEYWORD,
    "question_order": KEYWORD,
    "question_parent_choices": KEYWORD,
    "question_parent_text": KEYWORD,
    "question_text": KEYWORD,
    "question_type": KEYWORD,
    "user.companySize": KEYWORD,
    "user.id": KEYWORD,
    "user.type": KEYWORD,
    # Not in DORIS.
    "campaign_addition": TEXT,
    "campaign_id": KEYWORD,
    "campaign_size": {"type": "integer"},
    "consultation_themes": KEYWORD,
    "feedback_date": DATE,
    "freetext_analyses": KEYWORD,
    "freetext_nearest": KEYWORD,
    "freetext_new_phrases": KEYWORD,
    "freetext_novelty": {"type": "float"},
    "respondent_organisation": KEYWORD,
    "respondent_type": KEYWORD,
    "theme_confidence": {"type": "float"},
    "theme_status": KEYWORD,
    "themes": KEYWORD,
    "translation_status": KEYWORD,
}

DEFINITION = {
    "settings": {"number_of_shards": 1, "auto_expand_replicas": "0-1", "refresh_interval": "30s"},
    "mappings": {"dynamic": "strict", "_meta": {"format_version": FORMAT_VERSION}, "properties": FIELDS},
}
