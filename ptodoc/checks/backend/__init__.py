"""The `backend/` rules."""
