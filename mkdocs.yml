site_name: ptodoc
site_description: Checks and generates the bilingual docs of a C++ op library against its source

exclude_docs: |
  /hooks/
  /theme/
  /tables.py

hooks:
  - docs/hooks/zh_cn.py
  - docs/hooks/reference.py

watch:
  - rules

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  custom_dir: docs/theme
  font: false
  icon:
    logo: material/file-check-outline
  features:
    - content.code.copy
    - navigation.footer
    - navigation.indexes
    - navigation.sections
    - navigation.tabs
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle:
        icon: material/weather-night
        name: Switch to dark mode
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle:
        icon: material/weather-sunny
        name: Switch to light mode

copyright: Made with <a href="https://squidfunk.github.io/mkdocs-material/">Material for MkDocs</a>
extra:
  generator: false  # the theme's own line is always in English

extra_css:
  - site.css

markdown_extensions:
  - admonition
  - pymdownx.highlight:
      anchor_linenums: true
      line_anchors: L
      line_spans: line
      linenums_style: pymdownx-inline  # a number stays with its line when that wraps
      pygments_lang_class: true
  - pymdownx.superfences
  - toc:
      permalink: true
      # As on GitHub, so that one anchor serves both. The default drops Chinese.
      slugify: !!python/object/apply:pymdownx.slugs.slugify
        kwds:
          case: lower

plugins:
  - search:
      # jieba puts U+200B between Chinese words.
      separator: '[\s\u200b\-/,:;.()`\[\]"=，。、：；（）]+'
      pipeline: []  # `--since` would be a stop word
  - ptodoc:
      fail_on_warnings: true
  - ptodoc:
      root: examples/tiles
      compile: false
      fail_on_warnings: true
      coverage: tiles/coverage.md
      source_url: ../source/{path}/#L-0-{line}
  - i18n:
      docs_structure: folder
      fallback_to_default: false
      reconfigure_search: false  # it drops the Chinese entries that read like the English ones
      languages:
        - locale: en
          name: English
          default: true
        - locale: zh  # renamed to zh-cn by docs/hooks/zh_cn.py
          name: 简体中文
          link: /zh-cn/
          site_description: 对照源码检查并生成 C++ 指令库的双语文档
          copyright: 使用 <a href="https://squidfunk.github.io/mkdocs-material/">Material for MkDocs</a> 构建
          theme:
            language: zh
            palette:
              - toggle: {name: 切换到深色模式}
              - toggle: {name: 切换到浅色模式}
          nav_translations:
            Manual: 手册
            Start: 入门
            Guides: 指南
            What is checked: 检查内容
            Reference: 参考
            Project: 关于项目
            Rules: 规则
            Sample: 示例项目
            Ops: 指令

nav:
  - Manual:
      - index.md
      - Start:
          - tutorial.md
          - adopting.md
          - glossary.md
      - Guides:
          - configuration.md
          - fixing.md
          - hook-and-ci.md
          - generation.md
          - lists.md
          - inspecting.md
          - mkdocs.md
          - editors.md
      - What is checked:
          - api.md
          - headers.md
          - backends.md
          - constraints.md
          - compiling.md
          - names.md
          - python.md
          - pages.md
          - links.md
          - compiler.md
          - contracts.md
      - Reference:
          - commands.md
          - settings.md
          - reports.md
          - limits.md
          - scripts.md
  # docs/hooks/reference.py fills these two.
  - Rules:
      - rules/index.md
  - Sample:
      - tiles/index.md
  - Project:
      - changelog.md
      - precision.md
      - performance.md
      - architecture.md
      - contributing.md
