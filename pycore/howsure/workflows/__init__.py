"""The public jobs, from files or a study to a finished result: one module each."""
