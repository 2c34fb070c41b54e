import pytest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from core.access.keys import site_key
from core.access.passes import revoke_all_but
from core.ui import gate

OWN = {"origin": "http://testserver"}


async def offer(socket):
    """Shows the picture that it is asked for, with the second word as its caption."""
    await socket.accept()
    async for words in socket.iter_text():
        url, caption = words.split()
        message = ForwardMsg()
        message.delta.new_element.imgs.imgs.add(url=url, caption=caption)
        await socket.send_bytes(message.SerializeToString())


@pytest.fixture
def client():
    routes = [
        WebSocketRoute("/_stcore/stream", offer),
        Route("/{any:path}", lambda _: Response(), methods=["GET", "PUT"]),
    ]
    app = Starlette(routes=routes, middleware=[Middleware(gate.Gate)])
    return TestClient(app, follow_redirects=False)


def show(client, words, headers=OWN):
    with client.websocket_connect("/_stcore/stream", headers=dict(headers)) as socket:
        socket.send_text(words)
        socket.receive_bytes()


@pytest.mark.parametrize(
    ("link", "target"),
    [("/?", "/"), ("/spots?lang=zh&", "/spots?lang=zh"), ("//elsewhere/?", "/elsewhere/")],
)
def test_the_key_leaves_the_address_and_becomes_a_cookie_hidden_from_scripts(client, link, target):
    answer = client.get(f"http://testserver{link}key={site_key()}")
    assert answer.headers["location"] == target
    cookie = answer.headers["set-cookie"]
    assert ("HttpOnly" in cookie, "SameSite=lax" in cookie) == (True, True)
    assert site_key() not in cookie


@pytest.mark.parametrize("key", ["", "0" * 48, "钥匙"])
def test_a_wrong_key_signs_nobody_in_whatever_address_it_claims(client, key):
    site_key()
    answer = client.get("/", params={"key": key}, headers={"x-forwarded-for": "127.0.0.1"})
    assert answer.headers["location"].startswith("/sign_in")
    assert not client.cookies


@pytest.mark.parametrize("origin", ["http://testserver:1", "null", ""])
def test_another_pages_socket_is_refused(client, origin):
    with pytest.raises(WebSocketDisconnect):
        show(client, "a b", {"origin": origin})


def test_a_demo_user_gets_only_the_files_offered_to_demo_users(client):
    client.get(f"/?key={site_key()}")
    show(client, "/media/real.png -")
    assert client.get("/media/real.png").status_code == 200
    client.cookies.clear()
    show(client, "/media/demo.png /media/real.png")
    assert [client.get(f"/media/{n}.png").status_code for n in ("demo", "real")] == [200, 403]


def test_signing_out_closes_a_managers_open_socket(client):
    client.get(f"/?key={site_key()}")
    with client.websocket_connect("/_stcore/stream", headers=dict(OWN)) as socket:
        revoke_all_but(None)
        socket.send_text("/media/real.png -")
        with pytest.raises(WebSocketDisconnect):
            socket.receive_bytes()


def test_only_a_manager_may_upload_a_large_file(client, monkeypatch):
    monkeypatch.setattr(gate, "DEMO_UPLOAD_MB", 0)
    large = bytes(2 << 20)
    sent = [b"small", large, iter([large])]
    assert [client.put("/up", content=body).status_code for body in sent] == [200, 413, 413]
    client.get(f"/?key={site_key()}")
    assert client.put("/up", content=large).status_code == 200
