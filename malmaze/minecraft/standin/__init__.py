"""A stand-in for a Minecraft client with the Malmo mod."""
