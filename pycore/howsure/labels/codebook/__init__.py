"""Where the guideline is the likely fault. `review` is the way in."""
