"""What the engine needs from Numba: compiling, vector arithmetic and threads."""
