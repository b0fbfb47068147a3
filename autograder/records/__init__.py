"""The gradebook, deadlines and the marks that follow from them."""
