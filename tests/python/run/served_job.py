"""A server on loopback, whose handler raises for one request and answers those that follow."""

import socket
import threading
from http.client import HTTPConnection
from pathlib import Path

import uvicorn

listener = socket.create_server(("127.0.0.1", 0))


async def app(scope, receive, send):
    body = {"/predict": b"7"}[scope["path"]]
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": body})


def ask():
    for path in ("/predict", "/absent", *["/predict"] * 5):
        connection = HTTPConnection(*listener.getsockname())
        connection.request("GET", path)
        connection.getresponse().read()
        connection.close()
    Path("ready").touch()


threading.Thread(target=ask).start()
uvicorn.Server(uvicorn.Config(app, lifespan="off")).run([listener])
