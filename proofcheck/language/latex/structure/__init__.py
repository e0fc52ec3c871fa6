"""From expanded tokens to the scopes, prose and displays of a `Document`. `building` leads."""
