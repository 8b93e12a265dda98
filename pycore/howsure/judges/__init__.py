"""Machines beside people: whether one can replace them, and estimates that it helps with."""
