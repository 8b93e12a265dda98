"""From judgments as written to a study per question. `studies` is the way in."""
