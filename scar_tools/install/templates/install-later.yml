      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install Scar from the `source` in its settings
        env:
          SETTINGS: @@settings
        run: |
          source=$(python -I -c 'import sys, tomllib; print(tomllib.load(sys.stdin.buffer).get("source", ""))' < "$SETTINGS")
          : "${source:?is not set in scar.toml; run scar init --source URL@REV}"
          source=${source#git+}
          case "$source" in
            *://*) ;;
            /*) source="file://$source" ;;
            *) path=${source#*:}; source="ssh://${source%%:*}/${path#/}" ;;
          esac
          python -I -m pip install --quiet "git+$source"
