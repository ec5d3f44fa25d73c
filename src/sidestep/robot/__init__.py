"""Robots as data: a body, a table of sensors and named actions."""
