"""A patient's profile and recommendations, each value's source, and the features of a pasted note."""

from datetime import date
from typing import Annotated

from fastapi import HTTPException, Query, Response
from pydantic import BeforeValidator

from konsilium.algorithms.trial_results import describe_trial
from konsilium.extraction.feature import Feature, RecordContext
from konsilium.language import Phrase, translate
from konsilium.records.control import CONTRADICTION
from konsilium.records.profile import Profile
from konsilium.records.profiles import UnknownPatient, list_patients
from konsilium.reports.extraction.highlighting import KIND_NAMES, highlight, show_context, show_value
from konsilium.reports.extraction.titles import feature_title, titled
from konsilium.reports.readings import shown_reading
from konsilium.reports.records.profile import FLAGS
from konsilium.reports.records.timeline import timeline
from konsilium.web.api.extraction import MAX_TEXT_CHARACTERS
from konsilium.web.pages.page import Page, PageDep
from konsilium.web.pages.routing import pages
from konsilium.web.roles import Role
from konsilium.workflows.advice import advise, current_profile

router = pages(Role.CLINICIAN, prefix="/patients")
notes = pages(Role.CLINICIAN, Role.ANALYST, prefix="/patients/note")
ON_A_PAGE = 60
_Day = Annotated[date | None, BeforeValidator(lambda text: text or None), Query()]
_TOO_LONG = Phrase("The note is longer than {:,} characters.", "Запись длиннее {:,} знаков.")


@router.get("")
def patients(page: PageDep, after: Annotated[str, Query(pattern=r"^[^\x00]*$")] = "") -> Response:
    return _listing(page, after)


@router.get("/profile")
def profile(page: PageDep, patient: str = "", on: _Day = None) -> Response:
    try:
        found = _profile(page, patient, on)
    except UnknownPatient as error:
        return _listing(page, "", error.message, patient)
    advice = advise(found.patient, page.database, on=on) if found.records else None
    shown = {"advice": advice, "lines": timeline(found), "describe_trial": describe_trial, "reading": shown_reading}
    return page.render("patients/profile.html", 200, profile=found, **shown, **_words(page))


@router.get("/record")
def record(page: PageDep, patient: str, number: int, start: int | None = None, end: int | None = None) -> Response:
    """`start` and `end` name a feature, whose sentence is set off."""
    found = _profile(page, patient)
    if not (source := next((each for each in found.records if each.number == number), None)):
        raise HTTPException(404)
    features = source.features or ()
    meant = [each for each in features if start is not None and (each.start, each.end) == (start, end)]
    span = source.sentence(start or 0, end or 0) if meant else None
    values = {"profile": found, "record": source, "features": features, "meant": meant, "span": span}
    return page.render("patients/record.html", 200, **values, **_words(page))


@notes.get("")
def note_box(page: PageDep) -> Response:
    return page.render("patients/note.html", features=None)


@notes.post("")
def read_note(page: PageDep) -> Response:
    if len(text := page.field("text")) > MAX_TEXT_CHARACTERS:
        return page.render("patients/note.html", 422, features=None, error=_TOO_LONG.format(MAX_TEXT_CHARACTERS))
    features = page.services.extractor.extract(text, RecordContext())
    return page.render("patients/note.html", 200, text=text, features=features, **_words(page))


def _profile(page: Page, patient: str, on: date | None = None) -> Profile:
    found = current_profile(patient, page.database, page.services.extractor, on)
    page.request.state.patient = found.patient  # for the access log
    return found


def _listing(page: Page, after: str, error: str | None = None, sought: str = "") -> Response:
    ids = list_patients(page.database, after=after, limit=ON_A_PAGE + 1)
    values = {"ids": ids[:ON_A_PAGE], "more": len(ids) > ON_A_PAGE, "sought": sought}
    return page.render("patients/list.html", 404 if error else 200, error=error, **values)


def _words(page: Page) -> dict[str, object]:
    language = page.language

    def plain(feature: Feature) -> Feature:
        """A contradicted feature keeps its value, unlike those that extraction flags."""
        return titled(feature._replace(flag=None) if feature.flag == CONTRADICTION else feature, language)

    def context(feature: Feature) -> str:
        doubt = translate(FLAGS[CONTRADICTION], language) if feature.flag == CONTRADICTION else ""
        return ", ".join(filter(None, [show_context(feature, language), doubt]))

    return {
        "value": lambda feature: show_value(plain(feature), language),
        "context": context,
        "highlight": lambda text, features: highlight(text, list(map(plain, features)), language),
        "title_of": feature_title,
        "kinds": KIND_NAMES,
    }
