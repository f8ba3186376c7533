"""Takes in a picture: its text, its photo, its credentials and whether it was seen before."""
