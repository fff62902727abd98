      - name: Read the denylist, which a fork's pull request does not get
        env:
          TERMS: ${{ secrets.SCAR_DENYLIST }}
        run: |
          if [ -n "$TERMS" ]; then
            printf '%s\n' "$TERMS" > "$RUNNER_TEMP/denylist.txt"
            echo "SCAR_DENYLIST=$RUNNER_TEMP/denylist.txt" >> "$GITHUB_ENV"
          fi
