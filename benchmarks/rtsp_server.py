"""GStreamer's RTSP server as a camera on loopback. It runs on the system's Python, which has `gi`.

Arguments: a port, a password for `admin`, and clips made by `cameras.write_clip`, each of which is
served in a loop under its stem. Addresses with a query, such as `/gate?2`, all join one running
play of it, which costs the server far less than a play for each.
"""

import itertools
import pickle
import sys
import uuid
from pathlib import Path

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtsp", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtsp, GstRtspServer  # noqa: E402

PIPELINE = (
    "( appsrc name=clip format=time caps=video/x-{0},stream-format=byte-stream,alignment=au "
    "! rtp{0}pay name=pay0 pt=96 )"
)


class Factory(GstRtspServer.RTSPMediaFactory):
    def do_gen_key(self, url: GstRtsp.RTSPUrl) -> str:
        return "together" if url.query else str(uuid.uuid4())


def mount(server: GstRtspServer.RTSPServer, clip: Path) -> None:
    codec, fps, packets = pickle.loads(clip.read_bytes())

    def feed(_factory: object, media: GstRtspServer.RTSPMedia) -> None:
        numbers = itertools.count()

        def push(source: Gst.Element, _length: int) -> None:
            number = next(numbers)
            buffer = Gst.Buffer.new_wrapped(packets[number % len(packets)])
            buffer.pts = buffer.dts = number * Gst.SECOND // fps
            source.emit("push-buffer", buffer)

        media.get_element().get_by_name("clip").connect("need-data", push)

    factory, permissions = Factory(), GstRtspServer.RTSPPermissions()
    for permission in ("media.factory.access", "media.factory.construct"):
        permissions.add_permission_for_role("admin", permission, True)
    factory.set_permissions(permissions)
    factory.set_shared(True)
    factory.set_launch(PIPELINE.format(codec))
    factory.connect("media-configure", feed)
    server.get_mount_points().add_factory(f"/{clip.stem}", factory)


def main(port: str, password: str, *clips: str) -> None:
    Gst.init(None)
    server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
    auth, token = GstRtspServer.RTSPAuth(), GstRtspServer.RTSPToken()
    token.set_string("media.factory.role", "admin")
    auth.set_supported_methods(GstRtsp.RTSPAuthMethod.DIGEST)
    auth.add_digest("admin", password, token)
    server.set_auth(auth)
    for clip in clips:
        mount(server, Path(clip))
    if server.attach(None):
        print("ready", flush=True)
        GLib.MainLoop().run()


if __name__ == "__main__":
    main(*sys.argv[1:])
