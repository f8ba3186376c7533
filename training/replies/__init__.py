"""Recipes for the reply policy and its rewards."""
