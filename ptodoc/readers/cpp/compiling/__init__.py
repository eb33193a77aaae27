"""Questions that only compiling answers.

A rule asks examples whether a page's code compiles, and probes and element_types which types an op takes.
It asks trial_calls whether an op can be called at all.
"""
