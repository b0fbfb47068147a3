"""Requests to a fork server, and the trusted side's way of making them."""

import socket
import struct
from functools import cached_property

# LINK and LESSON bring another socket to serve, from this server or from the lesson's. FORK brings
# a new worker's channel, and KILL ends a worker. READY is answered once a server serves.
LINK, LESSON, FORK, KILL, READY = b"L", b"S", b"F", b"K", b"R"
REQUEST, NUMBER = struct.Struct("!cq"), struct.Struct("!q")


class SandboxBroken(Exception):
    """The grader's own machinery has failed. Never the student's fault."""


def send(link: socket.socket, request: bytes, pid: int = 0, handle: int | None = None) -> None:
    socket.send_fds(link, [REQUEST.pack(request, pid)], [] if handle is None else [handle])


class Link:
    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection

    def ask(self, request: bytes, pid: int = 0, handle: int | None = None) -> int:
        try:
            send(self.socket, request, pid, handle)
            return int(NUMBER.unpack(self.socket.recv(NUMBER.size, socket.MSG_WAITALL))[0])
        except OSError, struct.error:
            raise SandboxBroken("the process that runs notebooks has stopped") from None

    def branch(self, request: bytes = LINK) -> Link:
        """Another link. If the server has died, its first request will find that."""
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                send(self.socket, request, handle=theirs.fileno())
            except OSError:
                ours.shutdown(socket.SHUT_RDWR)
        return Link(ours)

    def renew(self) -> None:
        """In a fork, which would otherwise read the replies to its parent and siblings."""
        self.socket = self.branch().socket
        vars(self).pop("after_lesson", None)

    @cached_property
    def after_lesson(self) -> Link:
        """To the server that has run the lesson, which this starts if nobody has yet."""
        return self.branch(LESSON)

    @cached_property
    def is_faithful(self) -> bool:
        """Waits until the server is ready. False if its forks would not be in its own state."""
        return bool(self.ask(READY))
