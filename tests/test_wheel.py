"""What users install is the wheel, and an editable install hides whatever the wheel lacks."""

import json
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A copy, so that the build neither leaves nor finds anything in the checkout."""
    copy = tmp_path_factory.mktemp("sources")
    for folder in ("ptodoc", "rules"):
        shutil.copytree(REPOSITORY / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in filter(Path.is_file, REPOSITORY.iterdir()):
        shutil.copy(file, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(sources):
    # By way of the source distribution, which must be complete too.
    subprocess.run([sys.executable, "-m", "build", "--outdir", "dist"], cwd=sources, check=True)
    return next((sources / "dist").glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Runs the command in a new environment that has only the declared dependencies."""
    home = tmp_path_factory.mktemp("environment")
    venv.create(home)
    scripts = home / ("Scripts" if sys.platform == "win32" else "bin")
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", wheel], check=True)

    def run(project, *arguments, status=0):
        line = [scripts / "ptodoc", *arguments]
        result = subprocess.run(line, cwd=project.root, capture_output=True, encoding="utf-8")
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout

    return run


def test_the_wheel_holds_every_module_rule_preset_and_template(sources, wheel):
    def files(folder):
        return {
            path.relative_to(sources).as_posix() for path in (sources / folder).rglob("*") if path.is_file()
        }

    packed = {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("ptodoc/")}
    assert packed == files("ptodoc") | {f"ptodoc/{name}" for name in files("rules")}


def test_installed_it_passes_the_sample_and_stops_a_fault(installed, sample):
    installed(sample, "check", "--no-compile")
    sample.write({"docs/en/index.md": sample.read("docs/en/index.md") + "\nCall `TADD(dst)`.\n"})
    report = json.loads(installed(sample, "check", "--select", "api", "--format", "json", status=1))
    assert [finding["rule"] for finding in report["findings"]] == ["api/bad-call"]
    installed(sample, "baseline", "--no-compile")
    installed(sample, "check", "--no-compile", "--format", "sarif")


def test_installed_it_writes_a_page_from_its_templates(installed, project):
    configuration = 'extends = "pto"\n[api]\nheaders = ["ops.hpp"]\n[generate]\nop-page = "docs/{op}.md"\n'
    project.write(
        {"ptodoc.toml": configuration, "ops.hpp": "#define PTO_INST\nPTO_INST void TNEW(int dst);\n"}
    )
    installed(project, "generate")
    assert "void TNEW(int dst);" in project.read("docs/TNEW.md")


def test_installed_it_recognises_a_repository_by_its_preset(installed, scratch):
    project = scratch("pypto").write({"python/pypto/__init__.py": "", "src/ir/op/add.cpp": ""})
    installed(project, "init")
    assert 'extends = "pypto"' in project.read("ptodoc.toml")
    assert "text/eof" in installed(project, "explain")
