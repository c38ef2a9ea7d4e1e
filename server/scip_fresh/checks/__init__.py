"""The built-in checks: pure functions from a slice to a verdict. Importing registers them."""

from scip_fresh.checks import conventions, gitleaks, runtime_trace, scip, semgrep

__all__ = ["conventions", "gitleaks", "runtime_trace", "scip", "semgrep"]
