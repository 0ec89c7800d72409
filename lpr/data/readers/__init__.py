"""One module per kind of source. Each gives a Network or Events, or an InputError."""
