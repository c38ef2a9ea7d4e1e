"""Small projects whose files each have several versions, between which effects travel."""

from tests.support.repos import PYPROJECT

# A file's first version is the one that a project starts with. None stands for no file.
TYPESCRIPT = {
    "package.json": ['{"name": "demo", "version": "1.0.0"}'],
    "tsconfig.json": ['{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}'],
    "src/shapes.ts": [
        "export class Circle { size = 1; area() { return 1 } }\nexport class Box { size = 2 }",
        "// Moved.\nexport class Box { size = 2; area() { return 2 } }\n"
        "export class Circle { size = 1 }",
        "export interface Circle { size: number }\nexport class Box { width = 2 }",
    ],
    "src/make.ts": [
        "import { Circle } from './shapes'\nexport function make() { return {} as Circle }",
        "import { Box } from './shapes'\nexport function make() { return new Box() }",
        "export function make() { return { size: 1, area: () => 2 } }",
        "const other = { size: 0 }\nexport function make() { return { other, size: 1 } }",
    ],
    "src/relay.ts": [
        "import { make } from './make'\nexport const made = make()",
        "import { make } from './make'\nexport const made = [make()][0]",
        "export const made: { size: string } = { size: '' }",
    ],
    "src/barrel.ts": [
        "export * from './shapes'\nexport * from './relay'",
        "export { Box as Circle } from './shapes'\nexport { made } from './relay'",
        "export * from './extra'\nexport * from './relay'",
        None,
    ],
    "src/barrel/index.ts": [None, "export const made = { size: 3 }\nexport class Circle {}"],
    "src/extra.ts": [None, "export class Circle { size = 9 }", "export const unrelated = 1"],
    "src/base.ts": [
        "export class Base { run() {} }",
        "class Root { run() {} stop() {} }\nexport class Base extends Root {}",
        "export class Base { stop() {} }",
    ],
    "src/child.ts": [
        "import { Base } from './base'\nexport class Child extends Base {}",
        "import { Base } from './base'\nexport class Child extends Base { run() {} }",
    ],
    "src/globals.d.ts": [
        "declare const VERSION: { major: number }",
        "\ndeclare function VERSION(): void\ninterface String { shout(): string }",
        None,
    ],
    "src/augment.ts": [
        None,
        "export {}\ndeclare module './base' { interface Base { stop(): void; more: 1 } }",
        "export {}\ndeclare global { interface String { shout(): number } }",
    ],
    "src/main.ts": [
        "import { made, Circle } from './barrel'\nimport { Child } from './child'\n"
        "made.size; made.area(); let c: Circle; c.size\n"
        "new Child().run(); new Child().stop(); new Child().more; VERSION.major; ''.shout()",
        "import * as all from './barrel'\nconst { size } = all.made\nall.Circle",
    ],
    "src/old/plain.js": [None, "const { made } = require('../relay')\nmade.size"],
}

PYTHON = {
    "pyproject.toml": [PYPROJECT],
    "app/shapes.py": [
        "class Circle:\n    size = 1\n    def area(self): return 1\nclass Box:\n    size = 2\n",
        "# Moved.\nclass Box:\n    size = 2\n    def area(self): return 2\nclass Circle: pass\n",
        "class Circle:\n    def __init__(self):\n        self.size = 1\nBox = Circle\n",
    ],
    "app/make.py": [
        "from .shapes import Circle\ndef make():\n    return Circle()\n",
        "from .shapes import Box\ndef make():\n    return Box()\n",
        "from . import shapes\ndef same(x):\n    return x\n"
        "def make():\n    return same(shapes.Box())\n",
        "import pathlib\ndef make():\n    return pathlib.Path()\n",
    ],
    "app/relay.py": [
        "from .make import make\nmade = make()\n",
        "from .make import *\nmade = [make()][0]\n",
        "class Local:\n    size = 0\nmade = Local()\n",
    ],
    "app/__init__.py": [
        "from .shapes import *\nfrom .relay import made\n",
        "from .shapes import Box as Circle\nfrom .relay import *\n",
        "from .extra import *\nfrom .relay import made\n__all__ = ['made']\n",
        None,
    ],
    "app/extra.py": [None, "class Circle:\n    size = 9\n", "unrelated = 1\n"],
    "app/extra/__init__.py": [None, "class Circle:\n    size = 8\n"],
    "app/base.py": [
        "class Base:\n    def run(self): pass\n",
        "class Root:\n    def run(self): pass\n    def stop(self): pass\nclass Base(Root): pass\n",
        "class Base:\n    def stop(self): pass\n",
    ],
    "app/base.pyi": [None, "class Base:\n    def stop(self) -> None: ...\n"],
    "app/child.py": [
        "from app.base import Base\nclass Child(Base): pass\n",
        "from app.base import Base\nclass Child(Base):\n    def run(self): super().stop()\n",
    ],
    "main.py": [
        "from app import made, Circle\nfrom app.child import Child\n"
        "made.size; made.area(); made.name; Circle().size; Child().run(); Child().stop()\n",
        "import app.extra\nfrom app import *\napp.extra.Circle.size; made.size; Circle\n",
    ],
}


def first_versions(project):
    return {name: versions[0] for name, versions in project.items() if versions[0] is not None}


def draw_edit(draw, project, repo):
    """Gives one to three files another of their versions."""
    editable = [name for name, versions in project.items() if len(versions) > 1]
    for name in draw.sample(editable, draw.choice([1, 1, 1, 2, 3])):
        now = (repo / name).read_text() if (repo / name).exists() else None
        content = draw.choice([version for version in project[name] if version != now])
        if content is not None:
            repo.write(name, content)
            continue
        (repo / name).unlink()
        if not any((repo / name).parent.iterdir()):
            (repo / name).parent.rmdir()
