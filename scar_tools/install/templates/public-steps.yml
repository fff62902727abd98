      - name: Fetch the Git LFS files of each new commit
        run: git rev-list "$BASE..HEAD" | xargs -r git lfs fetch origin
      - name: Look for leaks in what was merged
        if: github.event_name == 'push'
        run: |
          if git cat-file -e "$BASE^{commit}"; then
            scar-tools leak@@root --base="$BASE"
          else  # the branch is new, or the push was forced
            scar-tools check@@root
          fi
