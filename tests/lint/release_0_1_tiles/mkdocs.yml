site_name: Tiles
nav:
  - en/guide.md
  - en/gone.md
validation:
  omitted_files: ignore
