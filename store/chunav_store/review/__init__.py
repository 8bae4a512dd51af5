"""Reviews, audits and evidence."""
