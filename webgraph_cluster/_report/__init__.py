"""Results as files: tables, graphs and the HTML report."""
