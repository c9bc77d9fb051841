"""The page. The app includes `router`, and serves this package's `static/` folder at `/static`."""

from fastapi import APIRouter
from starlette.responses import HTMLResponse

from mindyou.web.access import SignedIn

router = APIRouter(include_in_schema=False)


@router.get("/")
def home(scope: SignedIn) -> HTMLResponse:
    return HTMLResponse("<!doctype html><title>mindyou</title>")


@router.get("/sign-in")
def sign_in_form() -> HTMLResponse:
    """`web.sign_in` takes the form's `token`, and comes back here with `?failed=1` if it is not valid."""
    return HTMLResponse('<!doctype html><form method="post" action="/sign-in"><input name="token"></form>')
