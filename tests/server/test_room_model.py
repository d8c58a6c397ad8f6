"""A room's votes, consent, bounds and expiry, with no server."""

import pytest

from dtree_core.data.notes import Refusal
from dtree_core.draw.player.steps import StepFrames
from dtree_core.explain.translator import Translator
from dtree_core.server.rooms import registry
from dtree_core.server.rooms import room as limits
from dtree_core.server.rooms.presentation import Presentation
from dtree_core.server.rooms.registry import Rooms
from dtree_core.server.rooms.room import Member
from dtree_core.server.rooms.views import follower_state
from dtree_core.teaching.poll_menu import PollMenu
from dtree_core.training.timeline import Timeline
from tests.teaching.support import problem

TR, MINUTE = Translator(), 60


class Clock:
    now = 0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def rooms(clock):
    return Rooms(clock)


def tennis(table=None, n_bytes=0):
    frames = StepFrames(Timeline.of(*problem("play_tennis", algorithm="id3")), TR)
    return Presentation(frames, "Tennis", table, n_bytes)


def ask(room, table=None):
    room.ask(PollMenu(tennis().frames, "0", False, {}).poll("split"), table, "Tennis")
    return room.voting


def member(voter):
    return Member(voter, lambda: None)


def test_a_browser_has_one_vote_which_it_can_change_until_reveal(rooms):
    room = rooms.open(TR)
    earlier, voting = ask(room), ask(room)
    assert room.vote("ann", voting.id, "1") and room.vote("ann", voting.id, "0")
    assert not room.vote("ann", voting.id, "nonsense")
    assert not room.vote("bo", earlier.id, "0")
    room.reveal()
    assert not room.vote("ann", voting.id, "2")
    assert {voter: vote.label for voter, vote in voting.votes.items()} == {"ann": "Outlook"}


def test_a_question_keeps_its_tables_title_when_the_teacher_changes_table(rooms):
    room = rooms.open(TR)
    ask(room)
    room.present(Presentation(tennis().frames, "Iris", None), "0")
    assert follower_state(room, "ann")["title"] == "Tennis"
    room.end_voting()
    assert follower_state(room, "ann")["title"] == "Iris"


def test_a_private_table_is_shown_only_from_consent_until_its_removal(rooms):
    room, sample, marks = rooms.open(TR), tennis(), tennis("marks")
    room.present(sample, "3")
    room.present(marks, "0")
    room.go_to(marks.frames.id, "7", False)
    assert room.step == (sample, "3", False)
    assert not ask(room, "marks")
    room.consent["marks"] = True
    room.present(marks, "0")
    assert ask(room, "marks")
    room.withdraw_all_but(["marks"])
    assert room.step.presentation is marks and room.voting
    room.withdraw_all_but([])
    assert room.step is room.voting is room.presented(marks.frames.id) is None


def test_a_room_expires_an_hour_after_its_teacher_leaves(rooms, clock):
    room, teacher = rooms.open(TR), member(None)
    room.join(teacher)
    room.join(member("ann"))
    room.present(tennis(), "0")
    clock.now = 90 * MINUTE
    room.leave(teacher)
    clock.now += 59 * MINUTE
    assert not rooms.sweep()
    assert rooms.with_code(room.code.upper()) is rooms.with_secret(room.secret) is room
    clock.now += 2 * MINUTE
    assert rooms.with_code(room.code) is rooms.with_secret(room.secret) is None
    assert rooms.sweep()
    assert room.is_closed and not room.step


def test_a_room_expires_after_twelve_hours_even_with_its_teacher(rooms, clock):
    room = rooms.open(TR)
    room.join(member(None))
    clock.now = 12 * 60 * MINUTE + 1
    assert not rooms.with_code(room.code)


def test_rooms_are_bounded_in_number_and_bytes(rooms):
    first, second, *_ = [rooms.open(TR) for _ in range(registry.MAX_ROOMS)]
    with pytest.raises(Refusal):
        rooms.open(TR)
    first.present(shared := tennis(n_bytes=60), "0")
    assert rooms.has_space(second, shared, 100)
    assert rooms.has_space(first, tennis(n_bytes=60), 100)
    assert not rooms.has_space(second, tennis(n_bytes=60), 100)
    first.close()
    assert rooms.open(TR)


def test_followers_and_votes_are_bounded_but_the_teacher_still_gets_in(rooms):
    room = rooms.open(TR)
    assert all(room.join(member(str(n))) for n in range(limits.MAX_FOLLOWERS))
    assert not room.join(member("late"))
    assert room.join(member(None))
    voting = ask(room)
    assert all(room.vote(str(n), voting.id, "0") for n in range(limits.MAX_VOTES))
    assert not room.vote("late", voting.id, "0")
    assert room.vote("0", voting.id, "1")


def test_behind_nginx_a_code_starts_as_the_teachers_seat_does(rooms):
    assert rooms.open(TR, "0f" + "1" * 30).code.startswith("0f")
    assert len(rooms.open(TR, "../no seat").code) == 6
