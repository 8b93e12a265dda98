"""The next batch: which judgments to collect, and from whom."""
