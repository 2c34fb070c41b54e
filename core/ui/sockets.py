"""Our own sockets, each of which belongs to one browser tab. The gate checks their origin."""

import secrets
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket

Owner = TypeVar("Owner")


class Owners(Generic[Owner]):
    """The page's own state holds each owner, so that its token ends with the tab."""

    def __init__(self) -> None:
        self.by_token: WeakValueDictionary[str, Owner] = WeakValueDictionary()

    def register(self, owner: Owner) -> str:
        token = secrets.token_hex(16)
        self.by_token[token] = owner
        return token

    async def accept(self, socket: WebSocket) -> Owner | None:
        # The token travels as the subprotocol, which keeps it out of access logs.
        token = socket.headers.get("sec-websocket-protocol", "")
        owner = self.by_token.get(token)
        await (socket.accept(token) if owner else socket.close(WS_1008_POLICY_VIOLATION))
        return owner
