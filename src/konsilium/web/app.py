"""The application: the API and the pages on one database."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool

from konsilium.extraction.extractor import Extractor
from konsilium.llm.settings import ChatModel
from konsilium.provenance import product_version
from konsilium.storage.database import Database
from konsilium.web.api import algorithms, cds_hooks, extraction, intake, patients, reference
from konsilium.web.faults import explain_faults
from konsilium.web.guard import Guard
from konsilium.web.limits import Limits
from konsilium.web.pages.site import add_pages
from konsilium.web.services import Services


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    if model_doctor := app.state.services.model_doctor:
        model_doctor.close()
    await run_in_threadpool(app.state.services.runner.close)


def create_app(
    database: Database,
    extractor: Extractor | None = None,
    limits: Limits | None = None,
    dialogue_model: ChatModel | None = None,
) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from other hosts.
    app = FastAPI(title="Konsilium", version=product_version(), docs_url=None, redoc_url=None, lifespan=_lifespan)
    app.state.services = Services(database, extractor, limits or Limits(), dialogue_model)
    app.add_middleware(Guard)
    explain_faults(app)
    for routes in (extraction, intake, patients, algorithms, cds_hooks, reference):
        app.include_router(routes.router)
    add_pages(app)

    @app.get("/health", tags=["Service"])
    async def health() -> dict[str, str]:
        """Open to all."""
        return {"status": "ok"}

    return app
