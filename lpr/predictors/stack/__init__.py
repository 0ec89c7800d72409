"""The learned ensemble for static networks."""
