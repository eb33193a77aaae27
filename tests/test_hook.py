import shutil
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parent.parent


def test_real_pre_commit_passes_a_clean_commit_and_stops_a_header_edit(
    sample, scratch, tmp_path, monkeypatch
):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    hooks = scratch("hooks")
    for name in ("ptodoc", "rules"):
        shutil.copytree(REPOSITORY / name, hooks.root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(REPOSITORY / name, hooks.root)
    hooks.commit()
    config = f"""
        repos:
          - repo: {hooks.root}
            rev: {hooks.git("rev-parse", "HEAD").strip()}
            hooks: [{{id: ptodoc}}, {{id: ptodoc-full}}]
    """
    sample.write({".pre-commit-config.yaml": config}).git("init")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], cwd=sample.root, check=True)

    def commit():
        sample.git("add", ".")
        line = [
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
            "commit",
            "-m",
            "docs",
        ]
        return subprocess.run(line, cwd=sample.root, capture_output=True, text=True)

    clean = commit()
    assert (clean.returncode, clean.stderr.count("Passed")) == (0, 2), clean.stderr

    sample.replace("include/pto/ops.hpp", "TEXP(TileDst& dst,", "TEXP(TileDst& dst, TileDst& tmp,")
    broken = commit()
    assert broken.returncode == 1
    assert "docs/zh-cn/ops/TEXP.md" in broken.stderr
    assert sample.git("rev-list", "--count", "HEAD") == "1\n"
