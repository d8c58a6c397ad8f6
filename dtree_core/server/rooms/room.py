"""One room: what its teacher shows, who follows, and how they have voted."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from secrets import token_hex
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from dtree_core.explain.translator import Translator

if TYPE_CHECKING:  # importing them would delay the server's start
    from dtree_core.draw.player.steps import StepFrames
    from dtree_core.server.rooms.presentation import Presentation
    from dtree_core.teaching.polls import Poll, Vote

MAX_FOLLOWERS, MAX_TEACHER_TABS = 500, 10  # connections
MAX_VOTES = 1000  # on one question
IDLE_SECONDS, LONGEST_SECONDS = 3600, 12 * 3600

Clock = Callable[[], float]


class TeacherStep(NamedTuple):
    presentation: Presentation
    address: str
    is_masked: bool = False  # by the player's "Ask first"


class FramesDetails(NamedTuple):
    """What a presentation has besides its frames."""

    title: str
    table: str | None
    n_bytes: int


@dataclass(eq=False)
class Voting:
    poll: Poll
    table: str | None  # as in the presentation that it was asked about
    title: str  # of that table
    id: str = field(default_factory=lambda: token_hex(4))
    votes: dict[str, Vote] = field(default_factory=dict)  # by voter
    is_revealed: bool = False


class Member(NamedTuple):
    """One connection."""

    voter: str | None  # its browser's ID, or None for the teacher
    wake: Callable[[], None]  # called, from any thread, when it may have something new to show


class Room:
    def __init__(self, code: str, tr: Translator, clock: Clock) -> None:
        self.code, self.tr = code, tr
        self.secret = token_hex(16)  # whoever has it is the teacher
        self.step: TeacherStep | None = None
        self.voting: Voting | None = None
        self.is_closed = False
        self.consent: dict[str, bool] = {}  # by private table, once the teacher has answered
        # All frames shown so far, for as long as one of the teacher's tabs keeps them.
        self._presented: WeakKeyDictionary[StepFrames, FramesDetails] = WeakKeyDictionary()
        self._members: set[Member] = set()
        self._clock, self._lock = clock, threading.Lock()
        self._opened_at = self._teacher_seen_at = clock()

    @property
    def n_followers(self) -> int:
        return len({member.voter for member in list(self._members)} - {None})

    @property
    def has_expired(self) -> bool:
        now = self._clock()
        has_teacher = any(member.voter is None for member in list(self._members))
        is_idle = not has_teacher and now > self._teacher_seen_at + IDLE_SECONDS
        return is_idle or now > self._opened_at + LONGEST_SECONDS

    def see_teacher(self) -> None:
        self._teacher_seen_at = self._clock()

    def join(self, member: Member) -> bool:
        """False if the room is full."""
        is_teacher = member.voter is None
        n_alike = sum((other.voter is None) == is_teacher for other in self._members)
        if n_alike >= (MAX_TEACHER_TABS if is_teacher else MAX_FOLLOWERS):
            return False
        self._members.add(member)
        self._wake(only={None, member.voter})
        return True

    def leave(self, member: Member) -> None:
        self._members.discard(member)
        if member.voter is None:
            self.see_teacher()
        self._wake(only={None})

    def may_show(self, table: str | None) -> bool:
        return table is None or self.consent.get(table, False)

    def present(self, presentation: Presentation, address: str) -> None:
        """Show other frames, unless they are of a private table that the teacher has not shared."""
        with self._lock:
            if self.may_show(presentation.table) and not self.is_closed:
                self.step = TeacherStep(presentation, address)
                self.tr = presentation.frames.tr
                self._presented[presentation.frames] = FramesDetails(
                    presentation.title, presentation.table, presentation.n_bytes
                )
        self._wake()

    def presented(self, frames_id: str) -> tuple[StepFrames, FramesDetails] | None:
        """Frames that the room shows, or has shown and may show again."""
        with self._lock:
            return next((x for x in self._presented.items() if x[0].id == frames_id), None)

    def withdraw_all_but(self, tables: Collection[str]) -> None:
        """Stop showing a private table that the teacher has removed, or no longer shares."""
        kept = {None, *filter(self.may_show, tables)}
        with self._lock:
            for frames, details in list(self._presented.items()):
                if details.table not in kept:
                    del self._presented[frames]
            if self.step and self.step.presentation.table not in kept:
                self.step = None
                self._wake()
            if self.voting and self.voting.table not in kept:
                self.end_voting()

    def go_to(self, frames_id: str, address: str, is_masked: bool) -> None:
        """A step of any other frames than the presented ones is ignored."""
        with self._lock:
            if self.step and self.step.presentation.frames.id == frames_id:
                self.step = TeacherStep(self.step.presentation, address, is_masked)
        self._wake()

    def ask(self, poll: Poll, table: str | None, title: str) -> None:
        if self.may_show(table) and not self.is_closed:
            self.voting = Voting(poll, table, title)
            self._wake()

    def vote(self, voter: str, voting_id: str, given: str) -> bool:
        """Cast or change a vote. False if it is unreadable, too late, or one too many."""
        voting = self.voting
        if not voting or voting.id != voting_id or voting.is_revealed:
            return False
        if voter not in voting.votes and len(voting.votes) >= MAX_VOTES:
            return False
        if not (vote := voting.poll.read(given)):
            return False
        voting.votes[voter] = vote
        self._wake(only={None, voter})
        return True

    def reveal(self) -> None:
        if voting := self.voting:
            voting.is_revealed = True
            self._wake()

    def end_voting(self) -> None:
        self.voting = None
        self._wake()

    @property
    def hides_frames(self) -> bool:
        """While the class votes, no frame is sent: each one's scenes hold the finished tree."""
        voting = self.voting
        return voting is not None and not voting.is_revealed

    def close(self) -> None:
        with self._lock:
            self.is_closed, self.step, self.voting = True, None, None
        self._wake()

    def _wake(self, only: Collection[str | None] | None = None) -> None:
        for member in list(self._members):
            if only is None or member.voter in only:
                member.wake()
