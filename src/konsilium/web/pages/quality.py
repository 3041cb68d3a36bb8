"""Intake and monitoring over time."""

from dataclasses import replace

from fastapi import Response
from sqlalchemy import select

from konsilium.language import Phrase, translate
from konsilium.records.quality import Period, QualityResult, check_quality
from konsilium.reports.document import Report
from konsilium.reports.html import render_article
from konsilium.reports.records.quality import quality_report
from konsilium.storage.record_tables import ledger
from konsilium.web.pages.evaluate.settings import PERIODS, chosen_period
from konsilium.web.pages.page import PageDep
from konsilium.web.pages.routing import pages
from konsilium.web.pages.runs import listing
from konsilium.web.roles import Role

router = pages(Role.ANALYST, prefix="/quality")
MOST_CHECKED_AT_ONCE = 20_000
"""More records than this are checked in the background."""


@router.get("")
def intake(page: PageDep, period: Period = "month") -> Response:
    with page.database.read() as connection:
        is_large = (connection.scalar(select(ledger.c.records)) or 0) > MOST_CHECKED_AT_ONCE
    result = None if is_large else check_quality(page.database, period)
    article = render_article(_for_page(result), page.language) if result and result.counts else None
    values = {"article": article, "is_large": is_large, "pending": result and result.total["pending"]}
    return page.render(
        "quality/intake.html", 200, period=period, periods=PERIODS, **values, **listing(page, ["quality"])
    )


def _for_page(result: QualityResult) -> Report:
    """The report would send its reader to a command for the pending records; the page has a button."""
    report = quality_report(result)
    return replace(report, verdict=report.verdict and replace(report.verdict, details=()))


@router.post("")
def keep_report(page: PageDep) -> Response:
    title = translate(Phrase("Quality of records", "Качество записей"), page.language)
    settings = {"period": chosen_period(page.field("period"))}
    run = page.services.runner.start("quality", title, author=page.caller.name, settings=settings, inputs={})
    return page.redirect(f"/runs/{run}")


@router.get("/monitoring")
def monitoring(page: PageDep) -> Response:
    return page.render("quality/monitoring.html", 200, **listing(page, ["monitoring"]))
