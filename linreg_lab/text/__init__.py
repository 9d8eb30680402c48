"""Messages, numbers and tables as text, in which what users wrote stays text."""
