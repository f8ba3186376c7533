"""Recipes for M-DRUM: the benchmark, the face encoder, the fusion network, the prompt learner."""
