"""Generates monorepos of many small packages, each of which uses an earlier one."""

import json
from pathlib import Path

from benchmarks.trees import git


def generate_packages(root: Path, language: str, count: int) -> None:
    """Writes and commits a TypeScript monorepo with shared `paths`, or a uv workspace."""
    files = _typescript(count) if language == "typescript" else _python(count)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git(root, "init")
    git(root, "add", "--all")
    git(root, "commit", "--message", "Packages")


def _typescript(count: int) -> dict[str, str]:
    paths = {f"@org/p{n}": [f"./libs/p{n}/src/index.ts"] for n in range(count)}
    options = {"paths": paths, "lib": ["es5"], "types": []}
    files = {"package.json": "{}", "tsconfig.base.json": json.dumps({"compilerOptions": options})}
    for n in range(count):
        uses = (
            f"import {{ v{n // 2} as before }} from '@org/p{n // 2}'" if n else "const before = 0"
        )
        files[f"libs/p{n}/tsconfig.json"] = '{"extends": "../../tsconfig.base.json"}'
        files[f"libs/p{n}/src/index.ts"] = f"{uses}\nexport const v{n} = before + 1\n"
    return files


def _python(count: int) -> dict[str, str]:
    files = {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n'}
    for n in range(count):
        manifest = f'[project]\nname = "p{n}"\nversion = "1"\n'
        needs = f'dependencies = ["p{n // 2}"]\n[tool.uv.sources]\np{n // 2}.workspace = true\n'
        uses = f"from p{n // 2} import v{n // 2} as before" if n else "before = 0"
        files[f"libs/p{n}/pyproject.toml"] = manifest + (needs if n else "")
        files[f"libs/p{n}/src/p{n}/__init__.py"] = f"{uses}\nv{n} = before + 1\n"
    return files
