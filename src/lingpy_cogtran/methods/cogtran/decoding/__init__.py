"""From the network's output to ranked words with their probabilities and reasons."""
