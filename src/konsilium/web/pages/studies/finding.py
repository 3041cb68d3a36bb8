"""Whose page it is, and which part of a long list it shows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, HTTPException, Query, Response

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.web.pages.page import Page, PageDep
from konsilium.workflows.studies.members import Duty, Member, find_member
from konsilium.workflows.studies.study import NotFound, Study, find_study

PER_SHEET = 50
Sheet = Annotated[int, Query(ge=1, le=10_000)]

_NOT_INVITED = Phrase(
    "This page is for those whom a study has invited to this task. Open the link that its analyst sent you.",
    "Эта страница — для тех, кого пригласили в исследование на эту работу. Откройте ссылку, присланную аналитиком.",
)


@contextmanager
def or_404() -> Iterator[None]:
    try:
        yield
    except NotFound:
        raise HTTPException(404) from None


@or_404()
def _study(page: PageDep, study_id: str) -> Study:
    return find_study(page.database, study_id)


StudyDep = Annotated[Study, Depends(_study)]


def member_of(page: Page, *duties: Duty) -> Member:
    """The caller as a member. No route takes a member's id from its visitor, so none can be turned on another."""
    member = find_member(page.database, page.caller.scope) if page.caller.scope else None
    if member is None or member.token != page.caller.id or member.duty not in duties:
        raise HTTPException(403, _NOT_INVITED)
    return member


def attempt(action: Callable[[], Response], show_form: Callable[[str], Response]) -> Response:
    """Show the form again, with what was typed, when the action refuses it."""
    try:
        return action()
    except InputError as error:
        response = show_form(error.message)
        response.status_code = 422
        return response


def whole_number(page: Page, name: str, most: int) -> int:
    text = page.field(name)
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= most):
        raise InputError(Phrase("Give a whole number from 1 to {}.", "Укажите целое число от 1 до {}.").format(most))
    return int(text)
