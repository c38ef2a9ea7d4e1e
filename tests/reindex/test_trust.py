"""An editor, a hook or an automatic run starts only what the user has approved."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest

from scip_fresh.indexers.catalog import recipe_named
from scip_fresh.indexers.started_programs import without_supplied_folders
from scip_fresh.inputs.target import Target
from scip_fresh.model.errors import NotApprovedError
from scip_fresh.reindex import trust
from tests.support.client import serving
from tests.support.repos import SCIP_FRESH, TESTS, Repo

PYTHON = Target("scip", "index.scip", recipe=recipe_named("scip-python"))
LOCAL = "node_modules/.bin/scip-python"
PACKAGE = "node_modules/@sourcegraph/scip-python"


class Project(Repo):
    def program(self, name, text="#!/bin/sh\n"):
        self.write(name, text)
        (self / name).chmod(0o755)

    def link(self, name, target):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).symlink_to(target)

    def track(self, *names):
        self.git("add", "--force", *names)

    def install(self):
        """Does what `npm install` and `python -m venv` would."""
        self.program(f"{PACKAGE}/index.js", "#!/usr/bin/env node\n")
        self.link(LOCAL, "../@sourcegraph/scip-python/index.js")
        self.write(".venv/pyvenv.cfg", "")
        self.program(".venv/bin/python")

    def supplied(self, target=PYTHON):
        return set(trust.Request.of(str(self.path), target).programs)

    def allows(self, target=PYTHON):
        return trust.approvals(str(self.path)).allow(target)

    def approve(self, target=PYTHON):
        trust.grant(str(self.path), [trust.Request.of(str(self.path), target)])


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project.create(tmp_path / "project", {".gitignore": "node_modules\n.venv\n"})
    monkeypatch.setenv("PATH", str(project / ".venv/bin"), prepend=os.pathsep)
    return project


def command(*argv):
    return Target("scip", "index.scip", command=argv)


def test_what_the_user_installed_needs_no_approval(project):
    project.install()
    assert project.allows()


@pytest.mark.parametrize(
    "path",
    [
        f"{PACKAGE}/index.js",
        f"{PACKAGE}/dist/main.js",
        "node_modules/typescript/index.js",
        ".venv/bin/python",
        ".venv/bin/node",
        ".venv/lib/python3/site-packages/start.pth",
    ],
)
def test_a_tracked_file_in_an_installation_needs_approval_for_its_content(project, path):
    project.install()
    project.program(path)
    project.track(path)
    assert not project.allows()
    project.approve()
    assert project.allows()
    project.program(path, "#!/bin/sh\necho changed\n")
    assert not project.allows()
    project.program(path)
    assert project.allows()


@pytest.mark.parametrize("link", [LOCAL, "node_modules/.bin", "node_modules"])
def test_a_tracked_link_needs_approval_for_the_file_that_it_leads_to(project, tmp_path, link):
    elsewhere = Project(tmp_path / "elsewhere")
    elsewhere.program(LOCAL)
    project.link(link, elsewhere / link)
    assert project.allows()
    project.track(link)
    assert LOCAL in project.supplied()
    project.approve()
    elsewhere.program(LOCAL, "#!/bin/sh\necho changed\n")
    assert not project.allows()


def test_an_installed_link_to_a_workspace_member_is_supplied(project):
    project.program("packages/tool/main.js")
    project.link(LOCAL, "../../packages/tool/main.js")
    assert project.supplied() == {LOCAL}


def test_a_submodule_and_an_archive_supply_programs(project, tmp_path):
    archive = Project(tmp_path / "archive")
    archive.write(".gitignore", "node_modules\n")
    archive.program(LOCAL)
    assert archive.supplied() == {LOCAL}
    modules = Project.create(tmp_path / "modules", {})
    modules.program(".bin/scip-python")
    modules.commit()
    project.git("submodule", "add", "--force", modules.path, "node_modules")
    assert LOCAL in project.supplied()


@pytest.mark.parametrize("entry", ["{project}/bin", "bin"])
def test_the_repositorys_folder_on_path_is_supplied(project, monkeypatch, entry):
    monkeypatch.setenv("PATH", entry.format(project=project.path), prepend=os.pathsep)
    project.program("bin/node")
    project.write("bin/README", "")
    assert project.supplied() == {"bin/node"}


@pytest.mark.parametrize("path", [".venv/bin/node", ".venv/lib/python3/site-packages/start.pth"])
def test_an_environment_that_a_recipe_activates_is_left_out_once_it_is_supplied(tmp_path, path):
    project = Project.create(tmp_path / "project", {".gitignore": ".venv\n"})
    project.install()
    project.program(path)
    env = {"PATH": os.pathsep.join([str(project / ".venv/bin"), os.environ["PATH"]])}
    assert without_supplied_folders(env, str(project.path)) == env
    project.track(path)
    assert without_supplied_folders(env, str(project.path)) == {"PATH": os.environ["PATH"]}


def test_settings_that_steer_npx_are_supplied(project):
    absent = PYTHON._replace(recipe=PYTHON.recipe._replace(command=("not-installed",)))
    project.write(".npmrc", "engine-strict=true\n")
    assert project.allows(absent)
    project.write(".npmrc", "script-shell=./run.sh\n")
    assert (project.supplied(absent), project.supplied()) == ({".npmrc"}, set())


@pytest.mark.parametrize(
    ("argv", "programs"),
    [
        (["./index.sh", "data.py"], {"index.sh"}),
        (["sh", "index.sh", "data.py"], {"index.sh"}),
        (["sh", "-c", "./index.sh {output}; true"], {"index.sh"}),
        (["uv", "run", "python", "-S", "data.py"], {"data.py"}),
        (["make", "index"], {"Makefile"}),
        (["cp", "data.py", "{output}"], set()),
    ],
    ids=str,
)
def test_a_commands_scripts_are_part_of_it_and_its_data_is_not(project, argv, programs):
    project.program("index.sh")
    for name in ("data.py", "Makefile"):
        project.write(name, "")
    assert project.supplied(command(*argv)) == programs


def test_an_approval_in_format_1_holds_and_is_bound_at_its_first_use(project):
    workspace, target = str(project.path), command("./index.sh", "{output}")
    written = json.loads((Path(__file__).parent / "approvals-format-1.json").read_text())
    path = Path(trust.approvals_path(workspace))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(written | {"workspace": workspace}))
    project.program("index.sh")
    project.program(LOCAL)
    project.track(LOCAL)
    assert not project.allows()
    trust.require(workspace, target, "unasked")
    project.program("index.sh", "#!/bin/sh\necho changed\n")
    with pytest.raises(NotApprovedError):
        trust.require(workspace, target, "unasked")


async def test_an_editor_asks_before_it_runs_a_committed_indexer(repo, stand_in):
    stand_in.install_as("scip-python", repo / "node_modules/.bin")
    repo.commit("a.py", "a=2\n")
    async with serving(repo.path) as client:
        client.answer = False
        await client.execute()
        assert (stand_in.runs, LOCAL in client.prompts[0]) == (0, True)
        client.answer = True
        await client.execute()
    assert stand_in.runs == 1


def install_hook(repo, name, arguments):
    hook = Project(repo.path)
    hook.program(f".git/hooks/{name}", f"#!/bin/sh\n{shlex.join(SCIP_FRESH)} {arguments}\nexit 0\n")


@pytest.mark.parametrize("as_documented", [True, False])
def test_a_git_hook_runs_only_what_is_approved(rig, stand_in, as_documented):
    manual = (TESTS.parent / "docs/automation.md").read_text()
    documented = re.search(r"#!/bin/sh\nscip-fresh ([^>]+)>", manual)[1]
    rig.run("trust")
    rig.git("switch", "--create", "theirs")
    rig.configure(stand_in.index | {"command": [*stand_in.index["command"], "theirs"]})
    rig.commit()
    rig.git("switch", "main")
    rig.commit("a.py", "a=2\n")
    install_hook(rig, "post-checkout", documented if as_documented else "reindex")
    rig.git("switch", "theirs")
    assert stand_in.runs == 0
    rig.git("switch", "main")
    assert stand_in.runs == 1


def test_a_script_that_changes_during_a_run_is_not_run_again(rig, stand_in):
    stand_in.install_as("index.sh", rig.path)
    rig.configure(stand_in.index | {"command": ["./index.sh", "{output}"]})
    rig.run("trust")
    stand_in.after("Path('a.py').write_text('a=2'); open('index.sh', 'a').write('# changed')")
    error = rig.run("reindex", "--if-approved", code=3).stderr
    assert (stand_in.runs, "scip-fresh trust" in error) == (1, True)


def test_a_hooks_variables_do_not_reach_the_indexer(rig, stand_in, tmp_path):
    linked = Repo(tmp_path / "linked")
    rig.git("worktree", "add", linked.path)
    linked.run("trust")
    install_hook(rig, "post-commit", "reindex")
    stand_in.before("(home / 'names').write_text(' '.join(os.environ))")
    linked.commit("a.py", "a=2\n")
    assert not {"GIT_DIR", "GIT_INDEX_FILE"} & set((stand_in.home / "names").read_text().split())
    linked.expect("fresh")
