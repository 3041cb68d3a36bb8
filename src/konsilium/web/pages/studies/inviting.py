"""Personal links to a study."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from fastapi import HTTPException, Response

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.storage.database import Database
from konsilium.web.pages.page import Page, PageDep
from konsilium.web.pages.passes import invite
from konsilium.web.pages.routing import pages
from konsilium.web.pages.studies.finding import StudyDep, attempt, whole_number
from konsilium.web.roles import Role
from konsilium.web.tokens import list_tokens, revoke_token
from konsilium.workflows.studies.members import VOLUNTEERS, Duty, Member, add_members, attach_token, find_member
from konsilium.workflows.studies.overview import review_study
from konsilium.workflows.studies.removal import remove_member
from konsilium.workflows.studies.study import Study

router = pages(Role.ANALYST, prefix="/studies/{study_id}/people")
USUAL_DAYS = 30
MAX_DAYS = 365
DUTIES = {
    Duty.PANEL: Phrase("Doctor on the panel", "Врач-эксперт"),
    Duty.JUDGE: Phrase("Judge of pairs only", "Только сравнивает пары"),
    Duty.INTERVIEWER: Phrase("Doctor who leads dialogues", "Врач, ведущий диалоги"),
    Duty.DOCTORS_VOLUNTEER: Phrase("Volunteer, talks to a doctor", "Доброволец, беседует с врачом"),
    Duty.MODELS_VOLUNTEER: Phrase("Volunteer, talks to the model", "Доброволец, беседует с моделью"),
}
_NO_SUCH_DUTY = Phrase("Choose a task from the list.", "Выберите задачу из списка.")


def revoke_link(database: Database, member: Member) -> None:
    if member.token:
        revoke_token(database, member.token)


def issue_link(database: Database, member: Member, days: int = USUAL_DAYS) -> str:
    """The path of a link that replaces the member's earlier one."""
    revoke_link(database, member)
    role = Role.VOLUNTEER if member.duty in VOLUNTEERS else Role.DOCTOR
    token, path = invite(database, member.name, role, expires=datetime.now(UTC) + timedelta(days), scope=member.id)
    attach_token(database, member, token.id)
    return path


def _offered(page: Page) -> list[Duty]:
    return [duty for duty in Duty if duty is not Duty.MODELS_VOLUNTEER or page.services.model_doctor]


def _people(page: Page, study: Study, links: Mapping[str, str] | None = None, error: str | None = None) -> Response:
    return page.render(
        "studies/people.html",
        study=study,
        overview=review_study(page.database, study),
        tokens={token.id: token for token in list_tokens(page.database)},
        duties=DUTIES,
        offered={duty: DUTIES[duty] for duty in _offered(page)},
        days=USUAL_DAYS,
        most=MAX_DAYS,
        links=links,
        error=error,
    )


def _member(page: Page, study: Study, member_id: str) -> Member:
    member = find_member(page.database, member_id)
    if member is None or member.study.id != study.id:
        raise HTTPException(404)
    return member


@router.get("")
def people(page: PageDep, study: StudyDep) -> Response:
    return _people(page, study)


@router.post("")
def add(page: PageDep, study: StudyDep) -> Response:
    def act() -> Response:
        days = whole_number(page, "days", MAX_DAYS)
        if page.field("duty") not in _offered(page):
            raise InputError(_NO_SUCH_DUTY)
        added = add_members(page.database, study, page.field("names").splitlines(), Duty(page.field("duty")))
        return _people(page, study, {one.name: page.url(issue_link(page.database, one, days)) for one in added})

    return attempt(act, lambda error: _people(page, study, error=error))


@router.post("/{member_id}/renew")
def renew(page: PageDep, study: StudyDep, member_id: str) -> Response:
    member = _member(page, study, member_id)
    return _people(page, study, {member.name: page.url(issue_link(page.database, member))})


@router.post("/{member_id}/revoke")
def revoke(page: PageDep, study: StudyDep, member_id: str) -> Response:
    revoke_link(page.database, _member(page, study, member_id))
    return page.redirect(f"/studies/{study.id}/people")


@router.post("/{member_id}/remove")
def remove(page: PageDep, study: StudyDep, member_id: str) -> Response:
    member = _member(page, study, member_id)
    remove_member(page.database, member)
    revoke_link(page.database, member)
    return page.redirect(f"/studies/{study.id}/people")
