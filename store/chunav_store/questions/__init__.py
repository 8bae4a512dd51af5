"""The one query layer, behind the dashboard, the commands and both APIs."""
