"""Examples: what was sensed and what was done, in time order."""
