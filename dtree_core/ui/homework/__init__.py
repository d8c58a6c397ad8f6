"""The Homework dialog of Practise: making a class set, and marking its answers."""
