"""The top-level keys of `scar.toml`, and its `[paths]` and `[leak]` tables."""

from scar_tools.setting import Table, setting

FORMAT = 1


class GeneralSettings(Table):
    format = setting(FORMAT, "The version of the stored formats. A newer one is refused.", low=1)
    repository = setting(
        "private",
        "`private`: the site is the boundary. `public`: every commit is publication.",
        choices=("private", "public"),
    )
    source = setting("", "Where hooks and workflows install Scar from, as `URL@REV`.")
    categories: tuple[str, ...] = setting((), "Categories to allow besides the built-in six.")


class PathSettings(Table):
    brain = setting("brain", "The folder of records, lessons, rules, inbox and outcomes.")
    pages = setting("site", "The folder of the site's hand-written pages.")
    site_config = setting("mkdocs.yml", "The site's settings.")
    out = setting("_site", "Where `scar build` puts the site.")


class LeakSettings(Table):
    allow_emails: tuple[str, ...] = setting((), "E-mail addresses, or globs, that may be public.")
    allow_home_folders: tuple[str, ...] = setting((), "Home folders that may be public.")
    allow_addresses: tuple[str, ...] = setting((), "Private addresses that may be public.")
    allow_credentials: tuple[str, ...] = setting((), "Values, or globs, that are not real secrets.")
