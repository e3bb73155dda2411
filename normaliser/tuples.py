"""A quick way to make named tuples, for the loops that make millions."""

# `new(Point, (x, y))` is `Point(x, y)` without the constructor, which is Python code and costs twice as much.
new = tuple.__new__
