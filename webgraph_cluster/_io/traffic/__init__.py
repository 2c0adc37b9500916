"""Traffic as one long table, and the totals of its pages."""
