"""The socket between the gaze page and its sitting. Page reruns are too slow to move a dot."""

import asyncio
import contextlib
import time
from typing import TYPE_CHECKING, Any

import anyio
from starlette.routing import WebSocketRoute
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from .sockets import Owners

if TYPE_CHECKING:
    from .gaze_link import Link

PATH = "/gaze-link"
FORGET_AFTER_S = 60  # samples outlast a dropped connection or a look at another page, no more

links: "Owners[Link]" = Owners()


async def serve(socket: WebSocket) -> None:
    link = await links.accept(socket)
    if link is None:
        return
    loop = asyncio.get_running_loop()
    sights: asyncio.Queue[dict[str, Any]] = asyncio.Queue(1)
    requests: asyncio.Queue[Any] = asyncio.Queue()

    def keep_latest(sight: dict[str, Any]) -> None:
        if sights.full():
            sights.get_nowait()
        sights.put_nowait(sight)

    def listener(sight: dict[str, Any]) -> None:
        loop.call_soon_threadsafe(keep_latest, sight)

    async def show() -> None:
        while True:
            await socket.send_json(await sights.get())

    async def answer() -> None:
        while True:
            await socket.send_json(await asyncio.to_thread(link.answer, await requests.get()))

    async def hear() -> None:
        # Apart from `answer`, so that a request is timed when it comes, not when its turn does.
        while True:
            if request := link.hear(await socket.receive_text(), time.monotonic()):
                requests.put_nowait(request)

    link.listener = listener
    try:
        async with anyio.create_task_group() as group:
            for task in (show, answer, hear):
                group.start_soon(task)
    except* (WebSocketDisconnect, RuntimeError):
        pass  # Starlette raises the second on sending to a socket that has just closed
    except* (ValueError, KeyError):
        with contextlib.suppress(RuntimeError):
            await socket.close(WS_1008_POLICY_VIOLATION)
    finally:
        if link.listener is listener:
            link.listener = None
            loop.call_later(FORGET_AFTER_S, _forget_if_left, link.token)


def _forget_if_left(token: str) -> None:
    if (link := links.by_token.get(token)) and link.listener is None:
        link.sitting.forget_samples()


ROUTES = [WebSocketRoute(PATH, serve)]
