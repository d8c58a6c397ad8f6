"""The environment variables through which `dtree serve` passes its options to the app."""

MEMORY = "DTREE_MEMORY"  # the bound, in megabytes
ALLOWED_HOSTS = "DTREE_ALLOWED_HOSTS"  # names, with commas between them
MIN_MEGABYTES = 1000  # the server and one worker take about half of this before any work
