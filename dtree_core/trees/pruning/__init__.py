"""The pruning methods. Each is a `Pruner`, which yields a `Verdict` on one subtree at a time."""
