"""What a build writes for itself is told from what someone else writes meanwhile."""

import shutil

from tests.support.repos import Repo


def test_a_source_that_the_build_generates_takes_one_run_and_may_be_cleaned_away(rig, stand_in):
    stand_in.before("os.makedirs('gen', exist_ok=True); Path('gen/g.py').write_text('g=1')")
    rig.reindex("--force")
    assert stand_in.runs == 1
    shutil.rmtree(rig / "gen")
    rig.expect("fresh")


def test_an_ignored_source_that_the_build_only_reads_is_missed(rig):
    rig.write("gen/g.py", "g=1\n")
    rig.reindex("--force")
    shutil.rmtree(rig / "gen")
    rig.expect("digest_mismatch", {"gen/g.py": "deleted"})


def test_an_edit_to_a_file_that_proves_to_be_an_input_takes_another_run(tmp_path, stand_in):
    files = {
        "Cargo.toml": "",
        "src/lib.rs": 'include!("part.in");',
        "src/part.in": "one",
        "a.py": "",
    }
    repo = Repo.create(tmp_path / "repo", files)
    repo.configure({"command": stand_in.index["command"]})
    stand_in.before("tool = 'rust-analyzer'\nif run == 1: Path('src/part.in').write_text('two')")
    repo.reindex()
    assert stand_in.runs == 2
    repo.expect("fresh")
