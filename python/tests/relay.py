"""A TCP relay in front of the tests' PostgreSQL, which counts round trips."""

import contextlib
import select
import socket
import socketserver
import threading


class Relay(socketserver.ThreadingTCPServer):
    """A round trip starts whenever a client speaks after the server has."""

    daemon_threads = True

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.upstream = upstream
        self.port = self.server_address[1]
        self.round_trips = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Forwarder(socketserver.BaseRequestHandler):
    # It may arrive while the next test is counting.
    TERMINATE = b"X\0\0\0\4"

    def handle(self):
        client = self.request
        with socket.create_connection(self.server.upstream) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            with contextlib.suppress(ConnectionError):
                self.forward(client, server)

    def forward(self, client, server):
        last_speaker = server
        while True:
            speaker = select.select([client, server], [], [])[0][0]
            data = speaker.recv(1 << 16)
            if not data:
                return
            if speaker is client and last_speaker is server and data != self.TERMINATE:
                self.server.round_trips += 1
            last_speaker = speaker
            (server if speaker is client else client).sendall(data)
