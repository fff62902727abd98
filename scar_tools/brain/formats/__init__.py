"""Reading and writing one stored file: a lesson, a record, an outcome or a sighting."""
