"""Teachers, training, practice and the exam."""
