"""What is checked before Streamlit sees a request. No check looks at the client's address."""

from collections import OrderedDict
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.status import WS_1000_NORMAL_CLOSURE
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ..access import keys, passes
from ..errors import UserError
from .internals import FILES, PAGE_SOCKET, offered_files

DEMO_UPLOAD_MB = 200  # uploads are held in memory
_MOST_OPEN_FILES = 100_000
SIGNED_IN_PATH = "/signed-in"
# Named in config.toml. Streamlit resumes a tab's state only for the role that began it.
_ROLE = "x-vistapulse-role"


def from_manager(request: HTTPConnection) -> bool:
    return passes.is_valid(request.cookies.get(passes.cookie_name()))


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        # Streamlit gives a picture or a download to whoever knows its address. Here a demo user
        # gets only those that were offered to a demo user.
        self._open_files: OrderedDict[str, None] = OrderedDict()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp | None = None
        if scope["type"] == "http":
            answer = self._own_answer(HTTPConnection(scope))
        elif scope["type"] == "websocket":
            socket = HTTPConnection(scope)
            if not _from_own_page(socket):
                answer = WebSocketClose()
            elif from_manager(socket):
                MutableHeaders(scope=scope)[_ROLE] = "manager"
                receive = _until_signed_out(socket, receive, send)
            else:
                MutableHeaders(scope=scope)[_ROLE] = "demo"
                send = self._noting_files(send) if scope["path"] == PAGE_SOCKET else send
        await (answer or self._app)(scope, receive, send)

    def _own_answer(self, request: HTTPConnection) -> Response | None:
        path = request.scope["path"]
        if "key" in request.query_params:
            return _sign_in(request)
        if path == SIGNED_IN_PATH:
            return PlainTextResponse("yes" if from_manager(request) else "no")
        if path.startswith(FILES) and path not in self._open_files:
            return None if from_manager(request) else Response(status_code=403)
        if request.scope["method"] == "PUT" and not from_manager(request):
            size = request.headers.get("content-length", "")
            if not size.isdecimal() or int(size) > (DEMO_UPLOAD_MB + 1) << 20:
                return Response(status_code=413)
        return None

    def _noting_files(self, send: Send) -> Send:
        async def noting(message: Message) -> None:
            for url in offered_files(message.get("bytes") or b""):
                self._open_files[url] = None
                self._open_files.move_to_end(url)
            while len(self._open_files) > _MOST_OPEN_FILES:
                self._open_files.popitem(last=False)
            await send(message)

        return noting


def _until_signed_out(socket: HTTPConnection, receive: Receive, send: Send) -> Receive:
    """Fragments, callbacks and downloads run without their page's check, so the socket must go."""

    async def checked() -> Message:
        message = await receive()
        if message["type"] != "websocket.receive" or from_manager(socket):
            return message
        await send({"type": "websocket.close"})
        return {"type": "websocket.disconnect", "code": WS_1000_NORMAL_CLOSURE}

    return checked


def _from_own_page(socket: HTTPConnection) -> bool:
    """Browsers send cookies with another site's sockets too, and Streamlit lets other ports in."""
    hosts = {socket.headers.get(name) for name in ("host", "x-forwarded-host")} - {None, ""}
    return urlsplit(socket.headers.get("origin", "")).netloc in hosts


def _sign_in(request: HTTPConnection) -> Response:
    """Swap the link's key for a cookie, and take the key out of the address."""
    days = keys.redeem(request.query_params["key"])
    if not days and not from_manager(request):
        return RedirectResponse("/sign_in?link=wrong", 303)
    rest = request.url.remove_query_params("key").query
    # Two slashes at the start would name another host.
    path = "/" + request.scope["path"].lstrip("/\\")
    response = RedirectResponse(f"{path}?{rest}" if rest else path, 303)
    if days:
        try:
            token = passes.issue_pass(days)
        except UserError as error:
            return PlainTextResponse(str(error), 500)
        secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
        name = passes.cookie_name()
        response.set_cookie(name, token, days * passes.DAY_S, secure=secure, httponly=True)
    return response
