# Builds the site for every change, and publishes main's. To turn publishing on, choose
# "GitHub Actions" as the source under the repository's Settings > Pages.
name: Site

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: python3 -m venv build/python && build/python/bin/pip install -r tools/site/requirements.txt
      - run: build/python/bin/mkdocs build
        env:
          PRIMER_REPOSITORY_URL: ${{ github.server_url }}/${{ github.repository }}
          PRIMER_SITE_URL: https://${{ github.repository_owner }}.github.io/${{ github.event.repository.name }}/
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/site

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
