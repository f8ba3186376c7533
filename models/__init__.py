"""Networks and runtimes. Nothing here knows about posts or fact-checks."""

import os

# ONNX Runtime reads this when it is imported, and otherwise reports usage to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
