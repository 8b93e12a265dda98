"""Tables, files and sentences made from results."""
