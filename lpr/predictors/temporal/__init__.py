"""The methods that read when things happened."""
