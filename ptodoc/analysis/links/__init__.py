"""Where links and paths lead, in the repository and in the built site."""
