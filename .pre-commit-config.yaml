# Created by `scar init`.
repos:
  - repo: local
    hooks:
      - id: scar-lint
        name: scar lint
        entry: &scar >-
          sh -c 'scar=$(git config scar.command || true);
          if [ -x "$scar" ]; then run() { "$scar" "$@"; };
          elif command -v "${scar%% *}" >/dev/null; then run() { $scar "$@"; };
          elif command -v scar-tools >/dev/null; then run() { scar-tools "$@"; };
          elif [ "$scar" ]; then echo "scar: git config scar.command is no program; set or unset it"; exit 2;
          else echo "scar: skipped, because Scar is not installed here"; exit 0; fi;
          run "$@"' scar
        args: [lint, --staged]
        language: system
        stages: [pre-commit]
        always_run: true
        pass_filenames: false
        verbose: true
      - id: scar-cap
        name: scar cap
        entry: *scar
        args: [cap, --staged]
        language: system
        stages: [pre-commit]
        always_run: true
        pass_filenames: false
        verbose: true
      - id: scar-leak
        name: scar leak
        entry: *scar
        args: [leak, --staged]
        language: system
        stages: [pre-commit]
        always_run: true
        pass_filenames: false
        verbose: true
      - id: scar-scan
        name: scar scan
        entry: *scar
        args: [scan, --staged]
        language: system
        stages: [pre-commit]
        always_run: true
        pass_filenames: false
        verbose: true
