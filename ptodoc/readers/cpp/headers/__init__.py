"""What the headers declare.

A rule asks header for the ops and their overloads, and symbols for everything else. problems, missing and
unread say what could not be read, and is therefore unknown.

outline runs cursors, kinds, expansion and errors, and yields entries. join and spelling turn those into
symbols.
"""
