"""Promotion of lessons to rules, and the report on a pull request."""
