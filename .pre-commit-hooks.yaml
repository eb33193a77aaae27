# A header edit breaks pages that nobody touched, so the hooks always check the whole project.
- id: ptodoc
  name: ptodoc
  description: Check the staged docs against the source, without compiling.
  entry: ptodoc check --staged --no-compile
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
- id: ptodoc-full
  name: ptodoc (with compiling)
  description: Check the staged docs against the source, compile the examples and probe element types.
  entry: ptodoc check --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
