"""Starting the server, and sharing its processor and memory between visitors, in privacy."""
