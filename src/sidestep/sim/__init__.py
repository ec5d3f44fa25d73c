"""The simulator: geometry, motion, contact and sensor physics."""
