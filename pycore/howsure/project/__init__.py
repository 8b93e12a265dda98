"""A study as its user keeps it: the files, how they are read, the settings and the user's work."""
