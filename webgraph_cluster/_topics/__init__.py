"""The default method, and the fitted model that names, assigns, explains and edits."""
