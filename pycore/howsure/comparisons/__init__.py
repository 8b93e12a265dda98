"""Which system is better, from ratings, yes or no labels, or preferences."""
