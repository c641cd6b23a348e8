"""How players come to share a table: challenges, quick match and codes."""
