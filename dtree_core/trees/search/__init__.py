"""The parts of the builder: plain loops over arrays, which Numba compiles for large tables."""
