"""The rule catalogue and the presets: data, installed as `ptodoc.rules`."""
