"""The addresses through which files and charts come and go. Each request carries its tab's secret.

A download is built for the one request that asks for it, so no address ever serves one.
"""

import io
import logging

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from stableqda.errors import InputError
from stableqda.hosts.streamlit.uploads.store import STORE
from stableqda.hosts.streamlit.uploads.tab import File, Tab
from stableqda.live.charts import Size, chart_payload
from stableqda.tables import limits

SLOTS = ("table", "second", "model")
# Set once a browser has uploaded something. It holds no secret, since every tab shares it.
COOKIE = "stableqda_uploads"
_GONE = 410
_LONGEST_NAME = 300
_arriving: set[io.BytesIO] = set()


def _tab(request: Request) -> Tab | None:
    return STORE.find(request.headers.get("x-tab", ""))


async def _seen(request: Request) -> Response:
    tab = _tab(request)
    return Response(status_code=204 if tab else _GONE)


async def _receive(request: Request) -> Response:
    if (tab := _tab(request)) is None:
        return Response(status_code=_GONE)
    if (slot := request.path_params["slot"]) not in SLOTS:
        return Response(status_code=404)
    name = request.query_params.get("name", "")[:_LONGEST_NAME] or "Your file"
    try:
        await run_in_threadpool(tab.receive, slot, File(name, await _body(request)))
    except InputError as error:
        return PlainTextResponse(str(error), 413)
    except ClientDisconnect:
        return Response(status_code=400)
    _tab(request)  # weighs it with its new file
    response = Response(status_code=204)
    response.set_cookie(COOKIE, "1", max_age=7 * 24 * 3600, httponly=True)
    return response


async def _body(request: Request) -> bytes:
    """The request's bytes. Those still on their way from all visitors are bounded too."""
    declared = int(request.headers.get("content-length", 0))
    limits.check_size(declared)
    STORE.check_room(declared)
    body = io.BytesIO()
    _arriving.add(body)
    try:
        async for piece in request.stream():
            body.write(piece)
            limits.check_size(body.tell())
            if sum(each.tell() for each in _arriving) > STORE.most_bytes:
                raise InputError("The server is busy with other uploads. Try again in a minute.")
        return body.getvalue()
    finally:
        _arriving.remove(body)


async def _download(request: Request) -> Response:
    tab = _tab(request)
    if tab is None or (build := tab.downloads.get(request.query_params.get("name", ""))) is None:
        return Response(status_code=_GONE)
    try:
        content = await run_in_threadpool(build)
    except InputError as error:
        return PlainTextResponse(str(error), 422)
    except Exception:
        logging.getLogger(__name__).exception("A download could not be built.")
        return PlainTextResponse("It could not be made. The server's log has the details.", 500)
    headers = {"Cache-Control": "no-store"}
    return Response(content, media_type="application/octet-stream", headers=headers)


async def _chart(request: Request) -> Response:
    tab = _tab(request)
    if tab is None or (draw := tab.charts.get(request.query_params.get("name", ""))) is None:
        return Response(status_code=_GONE)
    try:
        asked = await request.json()
        size, dragged = Size.asked(*asked["size"]), asked["dragged"]
        dragged = None if dragged is None else float(dragged)
    except (ClientDisconnect, LookupError, TypeError, ValueError):
        return Response(status_code=400)
    return JSONResponse(await run_in_threadpool(lambda: chart_payload(draw(dragged), size)))


ROUTES = [
    Route("/{prefix:path}uploads/seen", _seen, methods=["POST"]),
    Route("/{prefix:path}uploads/file/{slot}", _receive, methods=["POST"]),
    Route("/{prefix:path}uploads/download", _download, methods=["POST"]),
    Route("/{prefix:path}uploads/chart", _chart, methods=["POST"]),
]
