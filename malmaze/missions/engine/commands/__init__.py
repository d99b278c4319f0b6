"""Malmo's command handlers, and the commands of Minecraft that come by chat."""
