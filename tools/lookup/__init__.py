"""Online look-up. Callers use it only while the user's switch is on."""
