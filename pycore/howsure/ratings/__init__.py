"""Ratings: each item's score, and each rater's severity and consistency."""
