"""The explorer: its data, and the script that both the report and the widget run."""
