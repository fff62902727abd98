"""Making and mending lessons, and reporting on a whole brain."""
