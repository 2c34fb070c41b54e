"""Who is a manager: the key, the password, and the passes that signed-in browsers hold.

All of it lies in the data folder's `access`, so deleting that folder shuts everyone out.
"""
