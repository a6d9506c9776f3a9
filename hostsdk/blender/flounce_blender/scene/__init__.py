"""Reads the scene into the arrays of the plugin, and writes results back."""
