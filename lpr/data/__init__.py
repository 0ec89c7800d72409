"""Networks and events: what they are, where they come from, and how they are sampled."""
