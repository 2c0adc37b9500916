"""Reading files into a graph of pages and links, and writing graphs and tables.

`read` works in two steps. First `sources` tells each file's format and hands it to a reader in
`tables`, `crawls` or `graphs`, which adds its rows to one `Inventory` (see `source_rows`). Then
`join` resolves the addresses in those rows, merges the rows of each page and of each link, and
builds the graph. Clicks and other figures are added up in `traffic`.
"""
