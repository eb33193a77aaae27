# Runs the tools of .venv, which `python3 dev.py setup` creates.
repos:
  - repo: local
    hooks:
      - id: ptodoc
        name: ptodoc
        entry: python3 dev.py run ptodoc check --no-compile
        language: system
        pass_filenames: false
        always_run: true
      - id: ruff
        name: ruff check
        entry: python3 dev.py run ruff check
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: python3 dev.py run ruff format
        language: system
        types: [python]
