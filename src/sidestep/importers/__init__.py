"""Readers that turn users' own files into examples."""
