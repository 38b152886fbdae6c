"""The learners behind a project. These modules load NumPy, so they are imported on first use."""
