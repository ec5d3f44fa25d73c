"""The command line. It parses, calls the library and prints."""
