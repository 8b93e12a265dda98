"""Judgments, items, annotators and questions, and the tables that results come in."""
