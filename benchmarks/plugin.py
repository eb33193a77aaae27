"""What the MkDocs plugin adds to a build of a project's docs/.

The theme prints each page's content and nothing else, so a real site's ratios are smaller.
"""

import argparse
import json
import tempfile
from pathlib import Path

from synthetic import lay_out
from timing import Job, add_source_option, medians, own_cache


def build(root: Path, name: str, plugins: list[object]) -> list[list[str]]:
    theme = root.with_name("theme")
    theme.mkdir(exist_ok=True)
    (theme / "main.html").write_text("{{ page.content }}")
    config = root.with_name(f"{name}.yml")
    settings = {"site_name": name, "docs_dir": str(root / "docs"), "plugins": plugins}
    config.write_text(json.dumps(settings | {"theme": {"name": None, "custom_dir": str(theme)}}))
    return [["mkdocs", "build", "--quiet", "--config-file", str(config)]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", help="a folder, or the scale of a synthetic project")
    parser.add_argument("--rounds", type=int, default=3)
    add_source_option(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(options.project, root := Path(scratch, "tree"))
        sources = dict(source.split("=", 2)[1:] for source in options.source)
        checked = build(
            root, "checked", [{"ptodoc": {"root": str(root), "compile": False, "sources": sources}}]
        )
        jobs = {
            "Without the plugin": Job(build(root, "plain", []), root, statuses=(0,)),
            "With it, cold": Job(checked, root, own_cache(Path(scratch, "cache")), statuses=(0,)),
            "With it, warm": Job(checked, root, statuses=(0,)),
        }
        times = medians(list(jobs.values()), options.rounds)
        print("| `mkdocs build` | Time | Ratio |\n| --- | --- | --- |")
        for name, seconds in zip(jobs, times, strict=True):
            print(f"| {name} | {seconds:.2f} s | {seconds / times[0]:.2f}× |")


if __name__ == "__main__":
    main()
