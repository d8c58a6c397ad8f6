"""A room as the teacher and each follower see it. Scores and marks enter only after Reveal."""

from weakref import WeakKeyDictionary

from dtree_core.draw.room import follower_words
from dtree_core.draw.style import render
from dtree_core.server.rooms.room import Room, Voting

RoomState = dict[str, object]

# The pages are the same for all followers, so each is rendered once.
_pages: "WeakKeyDictionary[Voting, dict[tuple[bool, bool], str]]" = WeakKeyDictionary()


def _chart(voting: Voting) -> str:
    poll, votes = voting.poll, list(voting.votes.values())
    bars = poll.results(votes) if voting.is_revealed else poll.bars(votes)
    return render("poll_chart.html", tr=poll.tr, poll=poll, bars=bars, revealed=voting.is_revealed)


def _page(voting: Voting, for_teacher: bool) -> str:
    pages, key = _pages.setdefault(voting, {}), (for_teacher, voting.is_revealed)
    if key not in pages:
        pages[key] = render(
            "poll.html",
            tr=voting.poll.tr,
            poll=voting.poll,
            id=voting.id,
            for_teacher=for_teacher,
            revealed=voting.is_revealed,
            results=_chart(voting) if voting.is_revealed else "",
        )
    return pages[key]


def teacher_state(room: Room) -> RoomState:
    voting = room.voting
    return {
        "followers": room.tr("room.followers", n=room.n_followers),
        "page": _page(voting, for_teacher=True) if voting else "",
        "chart": _chart(voting) if voting and not voting.is_revealed else "",
        "votes": room.tr("poll.votes", n=len(voting.votes)) if voting else "",
    }


def follower_state(room: Room, voter: str) -> RoomState:
    step, voting = room.step, room.voting
    vote = voting.votes.get(voter) if voting else None
    shown = voting or (step.presentation if step else None)
    return {
        "lang": room.tr.lang,
        "words": follower_words(room.tr),
        "title": shown.title if shown else "",
        "frames": step.presentation.frames.id if step and not room.hides_frames else "",
        "masked": bool(step and step.is_masked),
        "page": _page(voting, for_teacher=False) if voting else "",
        "given": vote.given if vote else None,
        "mine": _own_vote(voting, voter) if voting else "",
    }


def _own_vote(voting: Voting, voter: str) -> str:
    return render(
        "poll_vote.html",
        tr=voting.poll.tr,
        vote=voting.votes.get(voter),
        has_choices=bool(voting.poll.choices),
        revealed=voting.is_revealed,
    )
