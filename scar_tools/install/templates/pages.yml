# This workflow is off. To publish the lesson site, choose "GitHub Actions" under the repository's
# Settings > Pages, and uncomment `push` below. The site may be public even if the repository is not.
name: Scar site

on:
  workflow_dispatch:
  # push:
  #   branches: @@branches

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          lfs: true
          persist-credentials: false
@@setup
      - id: pages
        uses: actions/configure-pages@v6
      - name: Give the site its address, unless its settings have one
        env:
          CONFIG: @@config
          SITE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          grep -qE '^site_url: *[^ #]' "$CONFIG" || printf '\nsite_url: %s/\n' "${SITE_URL%/}" >> "$CONFIG"
      - name: Check and build the site
        run: |
          scar-tools build@@root
      - uses: actions/upload-pages-artifact@v5
        with:
          path: @@out

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
