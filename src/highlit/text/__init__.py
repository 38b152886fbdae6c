"""Tokens and sentences with offsets, features, encoders and their cache."""
