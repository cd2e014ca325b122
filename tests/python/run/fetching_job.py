"""Trains for as many steps as its argument says, and then its own server is unavailable."""

import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.request import ProxyHandler, build_opener


class Unavailable(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(503)

    def log_message(self, *arguments):
        pass


server = HTTPServer(("127.0.0.1", 0), Unavailable)
threading.Thread(target=server.serve_forever, daemon=True).start()
for step in range(int(sys.argv[1])):
    print(f"step {step} loss {1 / (1 + step):.3f}")
build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{server.server_port}/shard-7")
