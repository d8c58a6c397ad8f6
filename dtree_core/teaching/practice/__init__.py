"""The practice file: the Practise screen as one HTML file, which needs no server."""
