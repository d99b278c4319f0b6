"""Level files and mission XML, in and out."""
