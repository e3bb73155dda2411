"""Tables as people save them, and the cleaning of their gene columns."""
