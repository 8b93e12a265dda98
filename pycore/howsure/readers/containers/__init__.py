"""Paths, archives, workbooks, text and data frames to sheets. `sources` is the way in."""
