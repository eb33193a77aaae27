"""Which of the library's symbols a page's C++ means, and how the two differ."""
