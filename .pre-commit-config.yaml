# Created by `scar init`.
repos:
  - repo: local
    hooks:
      - id: scar
        name: scar
        entry: &scar >-
          sh -c 'scar=$(git config scar.command || true);
          if [ -x "$scar" ]; then run() { "$scar" "$@"; };
          elif command -v "${scar%% *}" >/dev/null; then run() { $scar "$@"; };
          elif command -v scar-tools >/dev/null; then run() { scar-tools "$@"; };
          elif [ "$scar" ]; then echo "scar: git config scar.command is no program; set or unset it"; exit 2;
          else echo "scar: skipped, because Scar is not installed here"; exit 0; fi;
          run "$@"' scar
        args: [check, --hook]
        language: system
        stages: [pre-commit]
        always_run: true
        pass_filenames: true
        require_serial: true
        verbose: true
