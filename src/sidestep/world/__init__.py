"""Worlds: their files, and the generator of rooms."""
