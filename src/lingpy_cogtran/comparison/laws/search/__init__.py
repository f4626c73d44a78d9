"""The search for one language's laws. rounds.py leads it, and wording.py words what it found."""
