"""The simulator, the redundancy planner and the next batch."""
