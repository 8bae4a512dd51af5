"""Alarms, the incidents that they form, and telling people."""
