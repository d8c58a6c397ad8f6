"""The open rooms of one server, and the bounds on them all."""

import re
import secrets
import threading
import time
from typing import TYPE_CHECKING

from dtree_core.data.notes import Refusal
from dtree_core.explain.translator import Translator
from dtree_core.server.rooms.room import Clock, Room

if TYPE_CHECKING:
    from dtree_core.server.rooms.presentation import Presentation

MAX_ROOMS = 200
CODE_LETTERS, CODE_LENGTH = "abcdefghjkmnpqrstuvwxyz23456789", 6  # none looks like another
# docs/nginx.conf sets this cookie, and picks a replica by its first two digits or by a code's.
SEAT_COOKIE, SEAT = "dtree_seat", re.compile("([0-9a-f]{2})[0-9a-f]{30}")


class Rooms:
    def __init__(self, clock: Clock = time.monotonic) -> None:
        self._rooms: dict[str, Room] = {}
        self._clock, self._lock = clock, threading.Lock()

    def open(self, tr: Translator, seat: str = "") -> Room:
        """Behind nginx, the code starts as the teacher's `seat` does, and so leads here."""
        self.sweep()
        prefix = match[1] if (match := SEAT.fullmatch(seat)) else ""
        with self._lock:
            if len(self._rooms) >= MAX_ROOMS:
                raise Refusal("room.too_many", most=MAX_ROOMS)
            code = ""
            while not code or code in self._rooms:
                code = prefix + "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
            room = self._rooms[code] = Room(code, tr, self._clock)
        return room

    def with_code(self, code: str) -> Room | None:
        room = self._rooms.get(code.lower())
        return room if room and not (room.is_closed or room.has_expired) else None

    def with_secret(self, secret: str) -> Room | None:
        for room in list(self._rooms.values()):
            if secrets.compare_digest(room.secret.encode(), secret.encode(errors="replace")):
                return self.with_code(room.code)
        return None

    def has_space(self, room: Room, presentation: "Presentation", most_bytes: int) -> bool:
        """Rooms keep their frames, trees and tables in memory. Shared frames count once."""
        steps = [other.step for other in list(self._rooms.values()) if other is not room]
        shown = [presentation, *(step.presentation for step in steps if step)]
        return sum({each.frames.id: each.n_bytes for each in shown}.values()) <= most_bytes

    def sweep(self) -> bool:
        """Close the rooms that have expired, and forget all closed ones. False if there is none."""
        with self._lock:
            ended = [room for room in self._rooms.values() if room.is_closed or room.has_expired]
            for room in ended:
                room.close()
                del self._rooms[room.code]
        return bool(ended)


rooms = Rooms()
