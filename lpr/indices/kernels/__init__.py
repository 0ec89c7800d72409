"""The compiled traversals and factorisations that the formulas read."""
