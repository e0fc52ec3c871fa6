"""Steps of a calculation: what they are checked under, and when a refuted one is a slip."""
