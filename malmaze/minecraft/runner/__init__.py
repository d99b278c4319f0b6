"""Running a Malmo script unchanged: its imports, its clock and its end."""
