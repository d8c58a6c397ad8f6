"""Starting the server, its address, privacy, and sharing the processor between visitors."""
