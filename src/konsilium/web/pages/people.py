"""The administrator's page of people, their links, and tokens for programs."""

from datetime import UTC, datetime, timedelta

from fastapi import HTTPException, Response
from starlette.datastructures import FormData

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.web.pages.page import Page, PageDep
from konsilium.web.pages.passes import invite, last_visits, new_link
from konsilium.web.pages.routing import pages
from konsilium.web.roles import Role
from konsilium.web.tokens import Token, issue_token, list_tokens, revoke_token

router = pages(prefix="/people")
# Doctors and volunteers are invited from their study.
_PEOPLE = (Role.ANALYST, Role.CLINICIAN, Role.ADMINISTRATOR)
_PROGRAMS = (Role.SUPPLIER, Role.CLINICIAN, Role.ANALYST)
_TERMS = {
    "7": Phrase("a week", "неделя"),
    "30": Phrase("a month", "месяц"),
    "90": Phrase("three months", "три месяца"),
    "365": Phrase("a year", "год"),
    "0": Phrase("until withdrawn", "до отзыва"),
}


@router.get("")
def people(page: PageDep) -> Response:
    return _listing(page, "people")


@router.get("/tokens")
def tokens(page: PageDep) -> Response:
    return _listing(page, "tokens")


@router.post("")
def add_person(page: PageDep) -> Response:
    try:
        role, expires = _terms(page, _PEOPLE)
        person, link = invite(page.database, page.field("name"), role, expires=expires)
    except InputError as error:
        return _listing(page, "people", error.message)
    return _listing(page, "people", issued=(person, page.url(link)))


@router.post("/tokens")
def add_token(page: PageDep) -> Response:
    try:
        role, expires = _terms(page, _PROGRAMS)
        issued = issue_token(page.database, page.field("name"), role, expires=expires)
    except InputError as error:
        return _listing(page, "tokens", error.message)
    return _listing(page, "tokens", issued=issued)


@router.post("/{person}/link")
def replace_link(page: PageDep, person: str) -> Response:
    found = _active(page, person)
    if person not in last_visits(page.database):
        raise HTTPException(404)
    link = new_link(page.database, person, keep_session=page.session)
    return _listing(page, "people", issued=(found, page.url(link)))


@router.post("/{person}/revoke")
def revoke(page: PageDep, person: str) -> Response:
    if _active(page, person).id == page.caller.id:
        raise InputError(Phrase("You cannot withdraw your own access.", "Нельзя отозвать собственный доступ."))
    revoke_token(page.database, person)
    return page.redirect("/people" if person in last_visits(page.database) else "/people/tokens")


def _active(page: Page, person: str) -> Token:
    for token in list_tokens(page.database):
        if token.id == person and token.state == "active":
            return token
    raise HTTPException(404)


def _terms(page: Page, roles: tuple[Role, ...]) -> tuple[Role, datetime | None]:
    if page.field("role") not in roles or page.field("days") not in _TERMS:
        raise InputError(Phrase("Choose a role and a term.", "Выберите роль и срок."))
    days = int(page.field("days"))
    return Role(page.field("role")), datetime.now(UTC) + timedelta(days) if days else None


def _listing(page: Page, tab: str, error: str | None = None, issued: tuple[Token, str] | None = None) -> Response:
    visits, of_people = last_visits(page.database), tab == "people"
    holders = [token for token in list_tokens(page.database) if (token.id in visits) == of_people]
    holders.sort(key=lambda token: (token.state != "active", token.name.casefold()))
    if issued:
        page.form = FormData()
    values = {"holders": holders, "visits": visits, "offered": _PEOPLE if of_people else _PROGRAMS, "terms": _TERMS}
    return page.render("admin/people.html", 422 if error else 200, tab=tab, error=error, issued=issued, **values)
