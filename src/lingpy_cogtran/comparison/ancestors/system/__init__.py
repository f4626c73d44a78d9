"""From the network's opinion of each site to one regular system of proto-sounds. `steps.py` has the order."""
