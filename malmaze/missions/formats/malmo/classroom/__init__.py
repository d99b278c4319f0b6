"""ClassroomDecorator: a building of rooms, with obstacles on the way to a goal."""
