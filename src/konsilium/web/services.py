"""What the routes share."""

from functools import cached_property
from typing import Annotated

from fastapi import Depends, Request

from konsilium.extraction.extractor import Extractor
from konsilium.llm.settings import ChatModel
from konsilium.storage.database import Database
from konsilium.web.limits import Limits, RateLimit
from konsilium.workflows.runs.runner import Runner
from konsilium.workflows.studies.model_doctor import ModelDoctor


class Services:
    def __init__(
        self, database: Database, extractor: Extractor | None, limits: Limits, dialogue_model: ChatModel | None
    ) -> None:
        self.database = database
        self.limits = limits
        self.requests = RateLimit(limits.requests_per_minute)
        self.failures = RateLimit(limits.failures_per_minute)
        self.runner = Runner(database, lambda: self.extractor)
        self.model_doctor = ModelDoctor(database, dialogue_model) if dialogue_model else None
        self._given_extractor = extractor

    @cached_property
    def extractor(self) -> Extractor:
        return self._given_extractor or Extractor()


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _services(request: Request) -> Services:
    # FastAPI would send a plain function to a thread.
    return services_of(request)


ServicesDep = Annotated[Services, Depends(_services)]
