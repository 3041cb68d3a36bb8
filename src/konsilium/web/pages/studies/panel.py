"""A doctor's cases and pairs."""

from fastapi import HTTPException, Response

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.web.pages.page import Page, PageDep
from konsilium.web.pages.routing import pages
from konsilium.web.pages.studies.finding import PER_SHEET, Sheet, attempt, member_of, or_404
from konsilium.web.roles import Role
from konsilium.workflows.studies.answering import make_final, open_desk, own_answers, save_answer
from konsilium.workflows.studies.judging import open_bench, pairs_left, save_vote
from konsilium.workflows.studies.members import Duty, Member

router = pages(Role.DOCTOR, prefix="/panel")
_JUDGES = (Duty.PANEL, Duty.JUDGE)
_ELSEWHERE = {Duty.JUDGE: "/panel/pairs", Duty.INTERVIEWER: "/chat"}
_NOTHING_WRITTEN = Phrase(
    "Write at least one diagnosis, or press «I cannot name one».",
    "Напишите хотя бы один диагноз или нажмите «Не могу назвать диагноз».",
)
_WRITTEN_AND_NONE = Phrase(
    "You have written a diagnosis. Save it, or clear the fields first.",
    "Вы вписали диагноз. Сохраните его или сначала очистите поля.",
)


@or_404()
def _case(page: Page, doctor: Member, case_id: str | None = None, error: str | None = None) -> Response:
    desk = open_desk(page.database, doctor, case_id)
    if desk.case is None or doctor.study.closed:
        pairs = pairs_left(page.database, doctor)
        return page.render("studies/finished.html", study=doctor.study, desk=desk, pairs=pairs, error=error)
    return page.render("studies/case.html", study=doctor.study, desk=desk, error=error)


@router.get("")
def next_case(page: PageDep) -> Response:
    doctor = member_of(page, Duty.PANEL, *_ELSEWHERE)
    return page.redirect(_ELSEWHERE[doctor.duty]) if doctor.duty in _ELSEWHERE else _case(page, doctor)


@router.get("/cases")
def answered(page: PageDep, sheet: Sheet = 1) -> Response:
    doctor = member_of(page, Duty.PANEL)
    cases = own_answers(page.database, doctor, (sheet - 1) * PER_SHEET, PER_SHEET + 1)
    more = len(cases) > PER_SHEET
    return page.render("studies/answered.html", study=doctor.study, cases=cases[:PER_SHEET], sheet=sheet, more=more)


@router.get("/cases/{case_id}")
def case(page: PageDep, case_id: str) -> Response:
    return _case(page, member_of(page, Duty.PANEL), case_id)


@router.post("/cases/{case_id}")
@or_404()
def answer(page: PageDep, case_id: str) -> Response:
    doctor = member_of(page, Duty.PANEL)

    def act() -> Response:
        diagnoses = page.fields("diagnosis")
        if any(diagnoses) == bool(page.field("none")):
            raise InputError(_WRITTEN_AND_NONE if any(diagnoses) else _NOTHING_WRITTEN)
        save_answer(page.database, doctor, case_id, diagnoses, replace=not page.field("unanswered"))
        return page.redirect("/panel")

    return attempt(act, lambda error: _case(page, doctor, case_id, error))


@or_404()
def _bench(page: Page, pair_id: str | None = None) -> Response:
    judge = member_of(page, *_JUDGES)
    bench = open_bench(page.database, judge, pair_id)
    if not bench.admitted:
        return page.redirect("/panel")
    return page.render("studies/pair.html", study=judge.study, bench=bench)


@router.get("/pairs")
def next_pair(page: PageDep) -> Response:
    return _bench(page)


@router.post("/pairs")
def begin_judging(page: PageDep) -> Response:
    make_final(page.database, member_of(page, Duty.PANEL))
    return page.redirect("/panel/pairs")


@router.get("/pairs/{pair_id}")
def pair(page: PageDep, pair_id: str) -> Response:
    return _bench(page, pair_id)


@router.post("/pairs/{pair_id}")
@or_404()
def vote(page: PageDep, pair_id: str) -> Response:
    judge = member_of(page, *_JUDGES)
    if page.field("vote") not in ("same", "different"):
        raise HTTPException(422)
    save_vote(page.database, judge, pair_id, page.field("vote") == "same")
    return page.redirect("/panel/pairs")
