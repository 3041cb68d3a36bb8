"""Signing in and out, the language, and the first page."""

import re

from fastapi import HTTPException, Response

from konsilium.language import Language, Phrase
from konsilium.web.pages.navigation import places_of
from konsilium.web.pages.page import LANGUAGE_COOKIE, SESSION_COOKIE, PageDep
from konsilium.web.pages.passes import LINKS, close_session, has_entered_by, holder, open_session
from konsilium.web.pages.routing import pages
from konsilium.web.roles import Role

public = pages(public=True)
router = pages(*Role)
_YEAR_SECONDS = 365 * 86_400
_DEAD_LINK = Phrase(
    "This link has expired, was withdrawn or has been used. Ask whoever sent it for a new one.",
    "Срок действия ссылки истёк, либо она отозвана или уже использована. Попросите новую у того, кто её прислал.",
)


@public.get("/enter/{secret}")
def welcome(page: PageDep, secret: str) -> Response:
    """Messengers and mail filters open links to preview them, so only the button signs in."""
    # A new session would put the forms in the person's other tabs out of date.
    if has_entered_by(page.database, page.session, secret):
        return page.redirect("/")
    if not (person := holder(page.database, secret, LINKS)):
        raise HTTPException(401, _DEAD_LINK)
    return page.render("enter.html", person=person)


@public.post("/enter/{secret}")
def enter(page: PageDep, secret: str) -> Response:
    if not (opened := open_session(page.database, secret)):
        raise HTTPException(401, _DEAD_LINK)
    close_session(page.database, page.session)
    session, lasts = opened
    return page.set_cookie(page.redirect("/"), SESSION_COOKIE, session, int(lasts.total_seconds()))


@public.get("/language/{language}")
def switch_language(page: PageDep, language: Language, back: str = "/") -> Response:
    is_local = re.fullmatch(r"/(?![/\\])[^\s\\]*", back)
    return page.set_cookie(page.redirect(back if is_local else "/"), LANGUAGE_COOKIE, language, _YEAR_SECONDS)


@router.post("/leave")
def leave(page: PageDep) -> Response:
    close_session(page.database, page.session)
    return page.set_cookie(page.redirect("/"), SESSION_COOKIE, "", 0)


@router.get("/")
def home(page: PageDep) -> Response:
    places = places_of(page.caller.role)
    return page.redirect(places[0].path) if len(places) == 1 else page.render("home.html")
