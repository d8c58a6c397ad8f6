"""The player, which shows every tree and every stepped process."""
