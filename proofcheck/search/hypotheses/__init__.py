"""Making instances meet the hypotheses: by construction where their form allows, and otherwise by solving them."""
