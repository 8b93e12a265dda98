"""What `build.py` does, one step a module. Only the standard library is imported here."""
