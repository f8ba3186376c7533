"""The product's logic: one module or folder for each tool."""
