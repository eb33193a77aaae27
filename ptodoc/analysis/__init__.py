"""Facts that follow from other facts. Checks, the generator and `show` share them.

Start with claims/ for what a page states, and with op_pages for which op it is about. Each other folder has
one subject, which its `__init__.py` names.
"""
