"""The teacher's side of a live room."""
