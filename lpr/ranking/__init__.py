"""One sweep over the candidate pairs, and what is reduced from it: counts and best lists."""
