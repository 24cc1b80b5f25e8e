"""Consultations and processed answers made by hand, for writing outputs without a run."""

from shared.feedback.model import Consultation, OverallTheme, Question, QuestionType

THEME = "Trams"


def consultation(header="Say", closed=1, opened=1, title="Synthetic"):
    kinds = [QuestionType.SINGLE_CHOICE] * closed + [QuestionType.FREE_TEXT] * opened
    questions = [
        Question(key=str(at), order=f"{at:03}", header=f"{header} {at}", type=kind) for at, kind in enumerate(kinds, 1)
    ]
    overall = OverallTheme(label=THEME, parts=[(row.order, THEME) for row in questions[closed:]])
    return Consultation(id="made-up", title=title, questions=questions, overall_themes=[overall])


def response(asked, number, text, choice="Yes", **respondent):
    analysis = {"text": text, "language": "en", "translation": None, "translation_status": "not_needed"}
    analysis |= {"sentiment": None, "themes": [THEME], "theme_status": "themed", "novelty": 0.5}
    return [
        {"feedback_id": f"r{number}", "respondent": respondent, "question_order": row.order, "question_type": row.type}
        | ({"text": choice, "choices": choice.split("; ")} if row.type.closed else analysis)
        for row in asked.questions
    ]
