"""What goes to a worker, and what comes back."""

import pickle
import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, Any

Finished = list[tuple[int, Any]]
"""For each job that has just ended, its place among the jobs, and its value or `Failure`."""

_HEAD = struct.Struct("<cQ")


@dataclass(frozen=True)
class Parcel:
    """A pickled argument that many jobs share. A worker is sent it once, and unpacks it for each job.

    Two of one `identity` play alike, and their games are stored under that.
    """

    key: str
    identity: str = ""
    content: bytes = field(default=b"", repr=False)

    def unpack(self) -> Any:
        return pickle.loads(self.content)()


@dataclass(frozen=True)
class Job:
    """A call of one of our own functions. It gets each `Parcel` among the arguments unpacked."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    timeout: float | None = None


@dataclass(frozen=True)
class Failure:
    """Stands for the value of a job that raised, ended its process or ran out of time."""

    message: str
    traceback: str = ""
    timed_out: bool = False


def send(pipe: IO[bytes], content: bytes) -> None:
    pipe.write(_HEAD.pack(b"\0", len(content)))
    pipe.write(content)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The next message. If there is none, the EOFError holds whatever text the other end wrote as it died."""
    head = pipe.read(_HEAD.size)
    if len(head) < _HEAD.size or head[0]:
        raise EOFError((head + pipe.read()).decode(errors="replace"))
    size = _HEAD.unpack(head)[1]
    if len(content := pipe.read(size)) < size:
        raise EOFError("")
    return content
