"""Live rooms, in which students follow a teacher's steps and vote on their phones."""
