# The site is made from the project's Markdown files where they stand. CONTRIBUTING.md says how to
# build it, and tools/site/hooks.py how its pages and their order are found.
site_name: CUDA Primer
site_description: A CUDA course that also runs with no GPU
site_url: !ENV [PRIMER_SITE_URL, null] # the page for a wrong address needs it
repo_url: !ENV [PRIMER_REPOSITORY_URL, null]
edit_uri: ""
site_dir: build/site
use_directory_urls: false
strict: true
hooks: [tools/site/hooks.py]
watch: [README.md, labs, samples]
extra_css: [tools/site/site.css]

theme:
  name: material
  font: false # the reader's own fonts, so that a page asks nothing of Google
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: indigo
      toggle: { icon: material/weather-night, name: Switch to dark colours }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: indigo
      toggle: { icon: material/weather-sunny, name: Switch to light colours }
  features: [content.code.copy, navigation.footer, navigation.tabs, search.highlight]

validation:
  omitted_files: ignore # the pages of source files; hooks.py reports any other
  absolute_links: warn
  anchors: warn
  unrecognized_links: warn

markdown_extensions:
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - sane_lists
  - toc:
      permalink: true
      # The same anchors as on GitHub.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }
