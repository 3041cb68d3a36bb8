"""A run's progress, report and files."""

from konsilium.web.pages.routing import pages
from konsilium.web.roles import Role

router = pages(Role.ANALYST, prefix="/runs")
