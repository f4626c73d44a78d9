"""The workbench of `cogtran.edit`.

`server.py` takes the page's requests to a `Workbench`. That writes each decision into the `Journal`, answers
for the open set with a `Preview`, and has the `Follower` make the whole family anew in the background.
"""
