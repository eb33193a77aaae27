"""Questions that only compiling answers.

A rule asks examples whether a page's code compiles.
It asks probes, pairs and element_types which types an op takes.
It asks trial_calls whether an op can be called at all.
"""
