"""What the app and the command say, as plain text. Users' names may stand in any of it."""
