"""One recipe for each trained model. The app never imports this package."""
