"""M-DRUM (Jin et al., 2024): finds and explains manipulation in a photo and its headline."""
