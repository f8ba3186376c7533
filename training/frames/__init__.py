"""Recipes for the reaction-frame models."""
