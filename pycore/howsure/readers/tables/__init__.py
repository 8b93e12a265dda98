"""Plain tables, which no tool gave a fixed shape."""
