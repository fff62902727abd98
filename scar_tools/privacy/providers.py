"""The shapes of tokens that name their issuer."""

_ALNUM = "[A-Za-z0-9]"
_URL_SAFE = "[A-Za-z0-9_-]"
_JWT = rf"{_URL_SAFE}{{8,400}}+\.ey{_URL_SAFE}{{8,}}+\.{_URL_SAFE}{{16,}}"

# What to call it, the literal prefixes it starts with, and a pattern for the rest.
TOKENS: tuple[tuple[str, tuple[str, ...], str], ...] = (
    ("an AWS access key", ("AKIA", "ASIA", "ABIA", "ACCA"), r"[A-Z0-9]{16}\b"),
    ("a GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), _ALNUM + "{30,}"),
    ("a GitHub token", ("github_pat_",), r"[A-Za-z0-9_]{30,}"),
    ("a GitLab token", ("glpat-", "glrt-", "gldt-", "glptt-", "glcbt-"), _URL_SAFE + "{20,}"),
    ("a Slack token", ("xox",), r"[abeprs]-[0-9][A-Za-z0-9-]{14,}"),
    ("a Slack token", ("xapp-",), r"[0-9]-[A-Za-z0-9-]{20,}"),
    ("a Slack webhook", ("hooks.slack.com/",), r"[a-z]+/(T[A-Z0-9]+/[A-Za-z0-9/]{24,})"),
    ("a Discord webhook", ("/api/webhooks/",), rf"[0-9]{{17,20}}/({_URL_SAFE}{{40,}})"),
    ("a Stripe key", ("sk_live_", "rk_live_", "sk_test_", "rk_test_"), _ALNUM + "{16,}"),
    ("a webhook secret", ("whsec_",), r"[A-Za-z0-9+/]{24,}"),
    ("an API key", ("sk-ant-", "sk-proj-", "sk-svcacct-", "sk-or-"), _URL_SAFE + "{24,}"),
    ("an API key", ("sk-",), _ALNUM + "{32,}"),
    ("an API key", ("gsk_", "xai-", "pplx-", "r8_", "lin_api_", "ntn_"), _ALNUM + "{36,}"),
    ("a Google API key", ("AIza",), _URL_SAFE + "{30,}"),
    ("a Google OAuth secret", ("GOCSPX-", "ya29."), _URL_SAFE + "{24,}"),
    ("a Hugging Face token", ("hf_",), _ALNUM + "{30,}"),
    ("an npm token", ("npm_",), _ALNUM + "{36,}"),
    ("a PyPI token", ("pypi-Ag",), _URL_SAFE + "{40,}"),
    ("a RubyGems key", ("rubygems_",), "[0-9a-f]{48}"),
    ("a Docker token", ("dckr_pat_", "dckr_oat_"), _URL_SAFE + "{24,}"),
    ("a SendGrid key", ("SG.",), rf"{_URL_SAFE}{{16,40}}\.{_URL_SAFE}{{16,}}"),
    ("a Twilio key", ("SK",), r"[0-9a-f]{32}\b"),
    ("a Shopify token", ("shpat_", "shpss_", "shpca_", "shppa_"), "[0-9a-fA-F]{32}"),
    ("a Square token", ("sq0atp-", "sq0csp-"), _URL_SAFE + "{22,}"),
    ("a DigitalOcean token", ("dop_v1_", "doo_v1_", "dor_v1_"), "[0-9a-f]{64}"),
    ("a Databricks token", ("dapi",), r"[0-9a-f]{32}\b"),
    ("a Vault token", ("hvs.", "hvb."), _URL_SAFE + "{24,}"),
    ("a Doppler token", ("dp.pt.", "dp.st."), r"[A-Za-z0-9_.-]{40,}"),
    ("a Grafana token", ("glsa_", "glc_"), r"[A-Za-z0-9_+/]{32,}"),
    ("a Sentry token", ("sntrys_", "sntryu_"), r"[A-Za-z0-9_+/=]{40,}"),
    ("a Supabase key", ("sbp_", "sb_secret_"), _URL_SAFE + "{30,}"),
    ("a Tailscale key", ("tskey-",), r"[a-z]+-[A-Za-z0-9]{8,20}-[A-Za-z0-9]{16,}"),
    ("an Atlassian token", ("ATATT3",), r"[A-Za-z0-9_=-]{40,}"),
    ("a Postman key", ("PMAK-",), "[0-9a-f-]{50,}"),
    ("an age key", ("AGE-SECRET-KEY-1",), "[A-Z0-9]{50,}"),
    ("a JSON web token", ("eyJ",), _JWT),
)  # fmt: skip

# Endings of the keys that providers print in their own documentation.
DOCUMENTED = ("EXAMPLE", "EXAMPLEKEY", "SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV_adQssw5c")
