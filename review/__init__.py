"""Rules and the model's verdict on a claim."""
