"""Methods that combine or learn from the indices and from past events."""
