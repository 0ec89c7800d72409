"""Scoring, evaluation and recommendation, which know only the interface of a method."""
