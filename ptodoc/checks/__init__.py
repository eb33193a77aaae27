"""Pure functions from facts to findings.

The rule `api/bad-call` is rules/api/bad-call.toml and the function `check` in api/bad_call.py. A module
whose name starts with `_` is no rule, and serves the rules beside it. text/unclosed_fence.py is a short rule
to start from, and docs/en/architecture.md has the steps for adding one.
"""
