"""Playing in a Minecraft client that has the Malmo mod."""
