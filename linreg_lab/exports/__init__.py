"""What users take away: summaries, spreadsheets, a script and a report."""
