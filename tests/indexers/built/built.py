"""A project that is indexed through its build tool, and what must hold for any such project."""

import shutil

from scip_fresh.scip.audit.running import document_paths
from scip_fresh.scip.reader import IndexFile
from tests.support.repos import Repo, outcome_of


def occurrences_in(path):
    index = IndexFile(str(path))
    return {
        name: {occurrence for copy in index.decode(name) for occurrence in copy.occurrences}
        for name in document_paths(index, "")
    }


class Built(Repo):
    """The project lies in `app/`, so that it can use folders beside it."""

    index = "app/index.scip"

    def copy(self, path):
        return Built(shutil.copytree(self.path, path))

    def build(self, *options):
        done = self.reindex("app", *options)
        assert "once more" not in done.stdout + done.stderr
        return self

    def outcome(self):
        return outcome_of(self.report(), self.index)

    def details(self):
        return self.report()["details"][self.index]

    def gaps(self):
        return {gap["cause"]: gap["paths"] for gap in self.details()["coverage"]["gaps"]}

    def occurrences(self):
        return occurrences_in(self / self.index)

    def symbols_in(self, document):
        return " ".join(symbol.decode() for _, symbol, _, _ in self.occurrences()[document])

    def harmless_files(self):
        """Empties each file in turn, and leaves it empty if the index is still called fresh.

        A forced rebuild must then give the same. Returns the files that were left empty.
        """
        before, harmless = self.occurrences(), set()
        for name in self.git("ls-files", ":!.gitignore").splitlines():
            content = (self / name).read_bytes()
            self.write(name, "")
            if self.outcome() == "fresh":
                harmless.add(name)
            else:
                self.write(name, content)
        self.build("--force")
        assert self.occurrences() == before
        return harmless

    def adopted_by_a_clone(self, path):
        """Follows the manual's recipe for an index that CI built."""
        self.git("clone", self.path, path)
        clone = Built(path)
        shutil.copy(self / self.index, clone / self.index)
        assert clone.outcome() == "provenance_unknown"
        clone.run("stamp", "--commit", self.git("rev-parse", "HEAD"), code=0)
        clone.commit("README.md", "Adopted.\n")
        assert clone.outcome() == "fresh"
        return clone

    def misleads_after_moving(self, definer, user):
        self.prepend(definer, "\n\n")
        return definer in self.run("explain", user, code=1).stdout
