site_name: edsgym
site_description: Fast game worlds for planning and reinforcement learning

theme:
  name: material
  font: false
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - navigation.tabs
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Dark colours }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Light colours }

use_directory_urls: false  # so that site/index.html can be browsed with no server

extra_css: [manual.css]

exclude_docs: |
  *.py
  __pycache__/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - admonition
  - def_list
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed: { alternate_style: true }
  - toc: { permalink: true, toc_depth: 3 }

hooks: [docs/executed_notebooks.py, docs/live_episodes.py]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          # edsgym must be built: the docstrings of compiled classes are read by importing them.
          paths: [.]
          options:
            extensions: [docs/compiled_api.py]
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_attribute_values: false
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            docstring_options: { warn_missing_types: false, warn_unknown_params: false }

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Guides:
      - notebooks.md
      - Environments:
          - environments.md
          - observations.md
          - levels.md
          - two-players.md
          - openspiel.md
      - Agents:
          - agents.md
          - council.md
          - ensembles.md
          - language-models.md
      - Learning and comparing:
          - training.md
          - learning.md
          - studies.md
          - tournaments.md
      - Territory and Tennis:
          - territory.md
          - swarm.md
          - tennis.md
          - tennis-avatars.md
      - Making games:
          - vgdl.md
          - writing-games.md
          - physics.md
          - solving.md
          - worlds.md
          - compiled-worlds.md
  - Notebooks:
      - examples/first_look.md
      - examples/your_own.md
      - examples/planners_against_ppo.md
      - examples/territory.md
      - examples/tennis.md
  - Results:
      - results/index.md
      - speed.md
      - results/council.md
      - results/tree-search.md
      - results/learning.md
      - results/levels.md
      - results/territory.md
      - results/tennis.md
      - replication.md
  - Reference:
      - games.md
      - language.md
      - reference/observations.md
      - reference/territory.md
      - reference/tennis.md
      - reference/files.md
      - glossary.md
      - architecture.md
      - API:
          - api/edsgym.md
          - api/envs.md
          - api/agents.md
          - api/ensembles.md
          - api/learning.md
          - api/tournament.md
          - api/vgdl.md
          - api/territory.md
          - api/tennis.md
          - api/openspiel.md
          - api/interactive.md
          - api/render.md
