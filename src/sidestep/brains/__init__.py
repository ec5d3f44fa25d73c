"""Features, learners, and the Brain that joins them."""
