"""Learners, query strategies and stopping rules."""
