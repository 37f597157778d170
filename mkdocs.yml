site_name: Supervised Learning, Executed
site_description: A short course on supervised learning in which every claim is checked by code.
site_url: !ENV [BOOK_URL, null]
copyright: Text and code under the MIT licence

nav:
  - Home: index.md
  - "I. The learning problem":
      - chapters/01-learning-problem.md
      - chapters/02-risk.md
      - chapters/03-inductive-bias.md
      - chapters/04-hypothesis-spaces.md
  - "II. Learning algorithms":
      - chapters/05-nearest-neighbours.md
      - chapters/06-perceptron.md
      - chapters/07-linear-regression.md
      - chapters/08-nonlinear-transforms.md
      - chapters/09-polynomial-ridge.md
  - "III. Generalisation":
      - chapters/10-bias-variance.md
      - chapters/11-learning-curves.md
      - chapters/12-can-we-learn.md
      - chapters/13-vc-dimension.md
      - chapters/14-validation.md
      - chapters/15-credit-case-study.md
  - Worked examples: # run by mkdocs-jupyter, which docs/_tooling/kernel.py calls
      - notebooks/ridge.md
      - notebooks/digits.md
      - notebooks/sine.md
      - notebooks/your-table.md
  - Appendices:
      - appendix/notation.md
      - appendix/glossary.md
      - appendix/refreshers.md
      - appendix/data.md
      - appendix/running.md
      - appendix/teaching.md
      - appendix/benchmarks.md
      - appendix/contributing.md
      - appendix/writing-labs.md
  - The library:
      - reference/index.md
      - reference/regression.md
      - reference/classification.md
      - reference/features.md
      - reference/spaces.md
      - reference/measures.md
      - reference/experiments.md
      - reference/bounds.md
      - reference/datasets.md
      - reference/plots.md

theme:
  name: material
  font: false # or every page would call Google
  icon:
    logo: material/chart-bell-curve-cumulative
  favicon: assets/favicon.svg
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - search.highlight
    - toc.follow
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: { icon: material/weather-night, name: Switch to the dark scheme }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: { icon: material/weather-sunny, name: Switch to the light scheme }

extra_css:
  - assets/book/colours.css
  - assets/book/text.css
  - assets/book/maths.css
  - assets/book/blocks.css
  - assets/book/figures.css
  - assets/book/boxes.css
  - assets/book/reference.css
  - assets/book/downloads.css
  - assets/book/print.css
  - assets/exercises/answers.css
  - assets/keyboard/focus.css
  - assets/labs/picture.css
  - assets/labs/lab.css
  - assets/run/run.css

extra_javascript:
  - { path: assets/exercises/answers.js, type: module }
  - { path: assets/keyboard/drawer.js, type: module }
  - { path: assets/keyboard/scrolling.js, type: module }
  - { path: assets/keyboard/search.js, type: module }
  - { path: assets/labs/lab.js, type: module }
  - { path: assets/run/run.js, type: module }

extra:
  # The address of the repository, for a link in the footer
  repository: !ENV [BOOK_REPOSITORY, null]
  # A folder with a copy of Pyodide, to bundle for a classroom with no network
  pyodide: !ENV [BOOK_PYODIDE, null]

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - md_in_html
  - smarty
  - pymdownx.details
  - pymdownx.highlight: { pygments_lang_class: true }
  - pymdownx.superfences
  - pymdownx.tabbed: { alternate_style: true }
  - toc: { permalink: true, toc_depth: 2 }

plugins:
  - meta
  - search
  - autorefs
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: true
            show_bases: false
            inherited_members: [fit, predict, decision_function, kneighbors]
            members_order: alphabetical
            docstring_section_style: list
            filters: ["!^_"]

hooks:
  - docs/_tooling/hook.py

watch:
  - sl_core

exclude_docs: |
  _tooling/
  _labs/

validation:
  omitted_files: warn
  absolute_links: warn
  anchors: ignore # the hook checks them, and also sees those of labs and exercises
