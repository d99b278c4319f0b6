"""The world: its blocks, its engine, its model and its files."""
