"""Candidates from a language model: prompts from a recipe, and what to make of the replies."""
