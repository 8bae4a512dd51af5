"""Online LDA, learnt by one process at a time and shared through the database."""
