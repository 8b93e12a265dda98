"""Filters and example selection."""
