"""The socket that carries a webcam's frames where WebRTC cannot connect."""

import asyncio
import contextlib
from typing import TYPE_CHECKING

from starlette.routing import WebSocketRoute
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from .sockets import Owners

if TYPE_CHECKING:
    from .webcam_relay import Relay

PATH = "/webcam-frames"

relays: "Owners[Relay]" = Owners()


async def serve(socket: WebSocket) -> None:
    """Answer each frame with the picture to show. A tab's newer socket replaces its older."""
    relay = await relays.accept(socket)
    if relay is None:
        return
    relay.socket = socket
    try:
        # Starlette raises the second on sending to a socket that has just closed.
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            while (frame := (await socket.receive()).get("bytes")) and relay.socket is socket:
                shown = await asyncio.to_thread(relay.answer, frame)
                if shown is None:
                    break
                await socket.send_bytes(shown)
            await socket.close(WS_1008_POLICY_VIOLATION)
    finally:
        if relay.socket is socket:
            relay.socket = None
            relay.on_end()


ROUTES = [WebSocketRoute(PATH, serve)]
