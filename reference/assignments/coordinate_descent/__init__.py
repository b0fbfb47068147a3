"""Model answers, hidden checks and known answers of the `coordinate-descent` assignment."""
