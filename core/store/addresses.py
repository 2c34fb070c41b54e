"""Where a source is, as managers type it. No message here repeats what was typed."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath, PureWindowsPath
from typing import Literal
from urllib.parse import quote, unquote, urlsplit

from ..errors import UserError

Kind = Literal["network", "usb", "folder"]
HIDDEN = "***"
LONGEST_ADDRESS = 1000
# FFmpeg cuts an RTSP login and password off here, once they are encoded.
_LONGEST_CREDENTIALS = 126
# A password may hold any character, so it runs to the last @, unless it is really a port and query.
_NETWORK = re.compile(
    r"(?P<scheme>rtsps?|https?)://"
    r"(?:(?P<login>[^:：/?]*)(?:[:：](?!\d+/.*=)(?P<password>.*))?@)?"
    r"(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?P<port>:\d{1,5})?(?P<path>[/?].*)?",
    re.IGNORECASE | re.ASCII,
)
# Here an @ may end a password or lie in a query, and a wrong guess would leak the password.
_TWO_READINGS = re.compile(r"://[^/]*[:：][^/]*/.*=.*@[\w.:\[\]-]+([/?].*)?$")
_USUAL_PORTS = {"rtsp": ":554", "rtsps": ":322", "http": ":80", "https": ":443"}
# Some makers put the password in the path, as in ?user=admin&pwd=secret.
_SECRET_FIELD = re.compile(
    r"((?:pas\w*|pwd?|psw|token|key|auth|secret|sign\w*)=).*?(?=&\w+=|$)", re.IGNORECASE
)


@dataclass(frozen=True)
class Address:
    kind: Kind
    place: str = field(repr=False)  # a URL with no login, a device, or a path
    login: str = ""
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        """Fit to be shown."""
        if self.kind != "network":
            return self.place
        return _SECRET_FIELD.sub(rf"\1{HIDDEN}", self.place)

    def same_camera(self, place: str) -> bool:
        """Whether or not the usual port is written out."""
        return self.kind == "network" and _plain(self.place) == _plain(place)

    def urls(self) -> list[str]:
        """To be tried in turn, since p%40ss may be a password, or p@ss as a URL has it."""
        if not (self.login or self.password):
            return [self.place]
        return [
            self.place.replace("://", f"://{_credentials(self.login, password)}@", 1)
            for password in dict.fromkeys([self.password, unquote(self.password)])
        ]


def parse_address(
    kind: Kind, text: str, login: str = "", password: str = "", before: Address | None = None
) -> Address:
    """What is hidden of the address `before` stays, if the manager has left it as it was shown."""
    text = text.strip()
    if len(text) > LONGEST_ADDRESS or re.search(r"[\x00-\x1f\x7f]", text + login + password):
        raise UserError("That address is too long, or holds a line break.")
    if kind == "network":
        place = before.place if before and text == str(before) else text
        return _network(place, login.strip(), password, before)
    if kind == "usb":
        if not re.fullmatch(r"[0-9]{1,2}|/dev/(video|v4l/)[\w./:-]+", text):
            raise UserError("Give a USB camera's number: 0 for the first, 1 for the second.")
        return Address(kind, text)
    text = text.strip('"')  # as Windows copies a path
    # The folder may be on another machine, with another system.
    if not (PurePosixPath(text).is_absolute() or PureWindowsPath(text).is_absolute()):
        raise UserError(r"Give the folder's whole path, such as /srv/recorder or D:\recorder.")
    return Address(kind, text)


def _network(text: str, login: str, password: str, before: Address | None) -> Address:
    if _TWO_READINGS.search(text):
        raise UserError(
            "An @ in that address can be read in two ways. Type the password in its own field, "
            "and any @ in the path as %40."
        )
    found = _NETWORK.fullmatch(text)
    if not found or int((found["port"] or ":0")[1:]) > 65535:
        raise UserError(
            "Write a camera's address like rtsp://192.0.2.64:554/Streaming/Channels/101. "
            "It may also begin with http://."
        )
    path = quote(found["path"] or "", safe="%/?&=:;,+@!$'()*[]")
    if HIDDEN in path:
        raise UserError("Type the hidden part of the address again.")
    place = f"{found['scheme'].lower()}://{found['host'].lower()}{found['port'] or ''}{path}"
    login, password = unquote(found["login"] or "") or login, found["password"] or password
    if login and not password and before and before.password:
        # A stored password goes to no host but the one that it was given for.
        if urlsplit(place).netloc != urlsplit(before.place).netloc:
            raise UserError("The camera's host has changed, so type its password again.")
        password = before.password
    if len(_credentials(login, password)) > _LONGEST_CREDENTIALS:
        raise UserError("The user name and password are too long.")
    return Address("network", place, login, password)


def _plain(place: str) -> str:
    scheme = place.partition(":")[0]
    return re.sub(rf"^(\w+://[^/?]+){_USUAL_PORTS.get(scheme, '')}(?=[/?]|$)", r"\1", place)


def _credentials(login: str, password: str) -> str:
    return f"{quote(login, safe='')}:{quote(password, safe='')}"
