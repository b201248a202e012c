"""The live view's addresses: its scripts, and its frames.

A frame is one plain request. A Streamlit rerun would cost several times the frame's own work.
"""

import logging
from importlib.resources import files
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from stableqda.live.state import find_state

_PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
_LARGEST_REQUEST = 200_000


async def _plotly(_request: Request) -> Response:
    return FileResponse(_PLOTLY, headers={"Cache-Control": "max-age=86400"})


async def _frame(request: Request) -> Response:
    if (state := find_state(request.headers.get("x-live-view", ""))) is None:
        return JSONResponse({"expired": True})
    if not 0 < int(request.headers.get("content-length", 0)) <= _LARGEST_REQUEST:
        return Response(status_code=413)
    try:
        payload = await run_in_threadpool(state.answer, await request.json())
    except (ArithmeticError, LookupError, TypeError, ValueError):
        logging.getLogger(__name__).exception("The live view could not answer a request.")
        return Response(status_code=400)
    return JSONResponse(payload)


# Under any prefix, so that `server.baseUrlPath` and proxies need no more set-up.
ROUTES = [
    Route("/{prefix:path}live-view/frame", _frame, methods=["POST"]),
    Route("/{prefix:path}live-view/plotly.min.js", _plotly),
]
