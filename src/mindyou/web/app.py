"""The page and the API as one ASGI application."""

from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.routing import Route
from starlette.staticfiles import StaticFiles

from mindyou.web import operations, page, refusals, sign_in
from mindyou.web.api import deliveries, events, pushes, reminders, rules, settings
from mindyou.web.api.shapes import Refused
from mindyou.web.guards import Guards
from mindyou.web.logs import RequestLog
from mindyou.web.site import Site
from mindyou.web.tools import Tools


def build(site: Site) -> FastAPI:
    tools = Tools()
    app = FastAPI(
        title="mindyou",
        version=version("mindyou"),
        openapi_url="/api/v1/openapi.json",
        # The pages that FastAPI offers for these load their scripts from other sites.
        docs_url=None,
        redoc_url=None,
        lifespan=tools.lifespan,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site = site
    refusals.install(app)
    app.add_middleware(Guards, site=site)
    app.add_middleware(RequestLog)
    app.include_router(_api())
    app.router.routes.append(Route("/mcp", tools, name="mcp"))
    app.include_router(operations.router)
    app.include_router(sign_in.router)
    app.include_router(page.router)
    app.mount("/static", StaticFiles(directory=Path(page.__file__).with_name("static"), check_dir=False))
    return app


def _api() -> APIRouter:
    api = APIRouter(
        prefix="/api/v1",
        # This only declares the scheme in the OpenAPI document. Each route's `TokenHolder` does the checking.
        dependencies=[Depends(HTTPBearer(auto_error=False))],
        responses={"4XX": {"model": Refused, "description": "Refused"}, 503: {"model": Refused}},
    )
    for topic in (reminders, deliveries, events, rules, settings, pushes):
        api.include_router(topic.router)
    return api
