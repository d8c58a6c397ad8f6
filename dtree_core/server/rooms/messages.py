"""What browsers send to a room, as JSON with a `type`. `views.py` has what they are sent."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_LENGTH = 4096  # of a message
Text = Annotated[str, Meta(max_length=100)]


class Hello(Struct, tag="hello"):
    """The first message. Only the teacher's has a secret."""

    secret: Text = ""


class WantFrames(Struct, tag="frames"):
    """A follower is looking around."""

    key: Text
    by: Text
    reach: Text


class CastVote(Struct, tag="vote"):
    voting: Text
    given: Text


class GoTo(Struct, tag="step"):
    id: Text  # of the frames
    key: Text
    masked: bool = False


class AskClass(Struct, tag="ask"):
    """The teacher wants the menu of questions, or asks one from it."""

    kind: Literal["menu", "split", "number"]
    picks: dict[Text, Text]


class Reveal(Struct, tag="reveal"):
    pass


class EndVoting(Struct, tag="end"):
    pass


FromFollower = WantFrames | CastVote
FromTeacher = GoTo | AskClass | Reveal | EndVoting
