"""What a visitor has made and chosen, as frozen values; and how those are cached and stored."""
