name: Book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.15 # .ci/run installs Debian's Chromium
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: pip install uv
      - run: .ci/run
      - name: Build the site and the PDF
        if: github.event_name == 'push'
        env:
          BOOK_URL: ${{ vars.BOOK_URL }}
          BOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
        run: |
          uv run mkdocs build --strict
          uv run docs/_tooling/pdf.py site/book.pdf
      - if: github.event_name == 'push'
        uses: actions/upload-pages-artifact@v3
        with:
          path: site

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
