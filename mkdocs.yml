site_name: regret-arena
site_description: Online learning against adaptive adversaries
use_directory_urls: false
exclude_docs: "*.py"
hooks: [docs/api.py]

theme:
  name: material
  font: false
  features: [navigation.sections, navigation.footer, content.code.copy]

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - tables
  - toc: {permalink: true}
  - pymdownx.superfences
  - l2m4m:LaTeX2MathMLExtension

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs/api.py]
            docstring_style: null
            show_root_heading: true
            show_root_full_path: false
            merge_init_into_class: true
            show_source: false
            show_bases: false
            members_order: source
            filters: ["!^_"]

nav:
  - index.md
  - Start:
      - first-game.md
      - first-adversary.md
      - first-theorem.md
      - first-own-game.md
      - gallery.md
  - Guides:
      - playing.md
      - regret.md
      - plugins.md
      - compiling.md
      - attacking.md
      - verifying.md
      - claims.md
      - lemmas.md
      - method.md
      - proving.md
      - defending.md
      - exact.md
      - tournaments.md
      - figures.md
      - clusters.md
      - data.md
      - games.md
  - Games:
      - arms.md
      - multiclass.md
      - graphs.md
      - linear.md
      - monitoring.md
      - convex.md
      - delays.md
  - The open problem:
      - open-problem.md
      - separation.md
  - Reference:
      - terms.md
      - learners.md
      - adversaries.md
      - reference.md
      - api.md
      - speed.md
      - architecture.md
