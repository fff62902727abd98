"""The languages of `ast` signatures, and which files are written in each."""

from scar_tools.signatures.model import BadPattern, Signature

# ast-grep panics on a name that it does not know, so only these ever reach it.
EXTENSIONS = {
    "bash": ("sh", "bash", "bats", "ksh", "zsh"),
    "c": ("c", "h"),
    "cpp": ("cc", "cpp", "cxx", "c++", "cu", "h", "hh", "hpp", "hxx", "ino"),
    "csharp": ("cs",),
    "css": ("css", "scss"),
    "dart": ("dart",),
    "elixir": ("ex", "exs"),
    "go": ("go",),
    "haskell": ("hs",),
    "hcl": ("hcl", "tf", "tfvars"),
    "html": ("html", "htm", "xhtml"),
    "java": ("java",),
    "javascript": ("js", "jsx", "mjs", "cjs"),
    "json": ("json",),
    "kotlin": ("kt", "kts"),
    "lua": ("lua",),
    "markdown": ("md", "markdown"),
    "nix": ("nix",),
    "php": ("php",),
    "python": ("py", "pyi", "pyw"),
    "ruby": ("rb", "rake", "gemspec"),
    "rust": ("rs",),
    "scala": ("scala", "sc", "sbt"),
    "solidity": ("sol",),
    "swift": ("swift",),
    "tsx": ("tsx",),
    "typescript": ("ts", "mts", "cts"),
    "yaml": ("yml", "yaml"),
    "zig": ("zig",),
}
_OTHER_NAMES = {"c#": "csharp", "golang": "go", "shell": "bash", "terraform": "hcl"}
_SCRIPTS = ("javascript", "typescript", "tsx")


def language_named(name: str) -> str:
    """The language that a name or a file extension stands for."""
    name = name.strip().lower()
    if language := name if name in EXTENSIONS else _OTHER_NAMES.get(name) or _language_of(name):
        return language
    fault = "ast-grep does not know this `language`" if name else "`language` is missing"
    raise BadPattern(f"{fault}; use one of {', '.join(EXTENSIONS)}, or `kind: regex`")


def grammar_for(path: str, signature: Signature) -> str:
    """The grammar with which an `ast` signature reads a file within its `paths`, if any."""
    language = language_named(signature.language)
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    if dot and extension.lower() in EXTENSIONS[language]:
        return language
    own = _language_of(extension.lower()) if dot else ""
    if {own, language} == {"typescript", "tsx"}:
        return own
    if signature.paths and own in _SCRIPTS and language in _SCRIPTS:
        return own
    # `src/**` does not make a README Python, but `bin/*` or `*.bzl` names files that are.
    named = any(not dot or glob.endswith(f".{extension}") for glob in signature.paths)
    return language if named else ""


def _language_of(extension: str) -> str:
    return next((name for name, known in EXTENSIONS.items() if extension in known), "")
