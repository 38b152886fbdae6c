"""The JSON API, one file for each part of the app."""
