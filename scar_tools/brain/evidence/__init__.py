"""Confidence, weight and eligibility, as pure functions of records and outcomes."""
