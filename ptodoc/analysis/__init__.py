"""Facts that follow from other facts. Checks, the generator and `show` share them.

Start with claims/ for what a page states, and with op_pages for which op it is about. Then, by subject:

- C++ on a page: api/, overload_match (with parameter_pairs), members.
- Element types: dtypes, which asks probes and asserted_types (with type_tests); offered_types.
- Constraints: constraints, constraint_match, properties.
- The compiler: chain joins an op's parts, and lookup finds a chain by any name. Also dsl, routes,
  namesakes, mentions, dps, contracts and asserted.
- Links and paths: link_targets, link_repairs, anchors, site_files, paths, built_files.
- Names that the source lacks: absent_words, renames.
- Lists of all ops: lists, list_groups.
- Python: python/. English and Chinese pages: twins/.
- `ptodoc diff`: api_diff, api_changes, type_changes, chain_changes.
- `ptodoc show`: checklist, checklist_api, checklist_contracts, like_ops.
"""
