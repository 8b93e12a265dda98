"""Questions that are answered by choosing: the models, gold, verdicts, codebook and audit."""
