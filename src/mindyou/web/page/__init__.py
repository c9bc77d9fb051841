"""The management page. The application includes `router`, and serves this package's `static/` folder at `/static`."""

from fastapi import APIRouter

from mindyou.web.page import acting, detail, frame, lists, rules, settings

router = APIRouter(include_in_schema=False)
for _topic in (frame, lists, detail, acting, rules, settings):
    router.include_router(_topic.router)
