# The least that gates a site. The languages are at en/ and zh-cn/, each with a coverage page.
site_name: Tiles
theme:
  name: material
  font: false
plugins:
  - search
  - ptodoc
