"""The order in which people expect names with numbers in them."""

import re


def natural(name: str) -> tuple[list[str | float], str]:
    """A sort key that puts "round 2" before "round 10", and 0.25 before 0.5."""
    parts = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", name)
    return [float(part) if k % 2 else part for k, part in enumerate(parts)], name
