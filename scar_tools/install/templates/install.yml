      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install Scar
        env:
          SOURCE: @@source
        run: python -I -m pip install --quiet "$SOURCE"
