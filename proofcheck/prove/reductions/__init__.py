"""Methods that trade a goal for simpler ones: by entries, by terms, by estimates, by guesses. See `method.py`."""
