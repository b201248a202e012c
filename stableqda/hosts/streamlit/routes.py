"""What the server answers beside Streamlit's own pages."""

from importlib.resources import files
from pathlib import Path

from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from stableqda.hosts.streamlit.live.frames import serve_frames
from stableqda.hosts.streamlit.uploads.routes import ROUTES as UPLOAD_ROUTES
from stableqda.hosts.web_files import web_files

# Named here because Windows takes them from a registry, which often calls a script plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".json": "application/json"}
_FILES: dict[str, Path] = web_files()


async def _web_file(request: Request) -> Response:
    if (path := _FILES.get(request.path_params["name"])) is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "no-cache"}
    response = FileResponse(path, 200, headers, _TYPES.get(path.suffix), stat_result=path.stat())
    if request.headers.get("if-none-match") == response.headers["etag"]:
        return Response(status_code=304)
    return response


async def _plotly(_request: Request) -> Response:
    return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"))


# Under any prefix, so that `server.baseUrlPath` and proxies need no more set-up.
ROUTES: list[BaseRoute] = [
    Route("/{prefix:path}live-view/plotly.min.js", _plotly),
    *UPLOAD_ROUTES,
    WebSocketRoute("/{prefix:path}live-view/frames", serve_frames),
    Route("/{prefix:path}live-view/{name:path}", _web_file),
]
# Streamlit sends its own scripts as they are.
MIDDLEWARE = [Middleware(GZipMiddleware, compresslevel=5)]
