"""Pure functions from facts to findings.

The rule `api/bad-call` is rules/api/bad-call.toml and the function `check` in api/bad_call.py. A module
that is named after no rule serves the rules beside it. text/unclosed_fence.py is a short one to start from,
and docs/en/architecture.md has the steps for adding a rule.
"""
