"""Kinds, libraries and their statuses: declaring them, and looking them up."""
