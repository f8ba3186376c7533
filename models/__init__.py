"""Networks and runtimes. Nothing here knows about posts or fact-checks."""

import os

# ONNX Runtime and the hub's client read these when imported, and otherwise report usage.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
