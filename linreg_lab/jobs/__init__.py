"""Long work: its progress, how it is cancelled, and the thread that it runs on."""
