"""Compiled code: the game on bit masks, the networks, and search.

Importing a module of this package compiles it, or loads it from the cache.
"""
