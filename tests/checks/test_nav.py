def test_both_directions_without_running_tags(project):
    site = f"""
        hook: !!python/object/apply:os.mkdir [{project.root}/ran]
        site_name: !ENV [NAME, a]
        not_in_nav: |
          /drafts/
        nav: &all
          - Home: index.md
          - Ops: [ops/add.md#use, ops/Gone.md, https://example.invalid, *all]
        """
    project.write({"mkdocs.yml": site, "README.md": ""})
    project.write(dict.fromkeys((f"docs/{n}.md" for n in ("index", "ops/add", "ops/gone", "drafts/a")), ""))
    assert project.findings("link/nav") == [
        ("link/nav", "docs/ops/gone.md", 1),
        ("link/nav", "mkdocs.yml", 7),
    ]
    assert not (project.root / "ran").exists()


def test_translations_follow_their_twins(project):
    project.write({"mkdocs.yml": "INHERIT: base.yml\nnav: [en/a.md, b.md]", "base.yml": "plugins: [i18n]"})
    project.write({f"docs/{language}/{name}.md": "" for language in ("en", "zh") for name in "abc"})
    assert project.findings("link/nav") == [("link/nav", "docs/en/c.md", 1)]


def test_pages_that_the_build_copies_or_makes(project):
    site = "plugins: [gen-files: {scripts: [make.py]}]\nhooks: [hook.py]\n"
    site += "nav: [ops/a.md, all.md, more.md, gone.md]"
    project.write({"ptodoc.toml": 'links = {site = "web/site.yml", site-roots = ["."]}', "ops/a.md": ""})
    project.write({"web/site.yml": site, "web/make.py": "write('all.md')", "web/hook.py": "add('more.md')"})
    (finding,) = project.report("--select", "link/nav")["findings"]
    assert "gone.md" in finding["message"]


def test_a_configured_site_that_is_missing_is_no_pass(project):
    project.write({"ptodoc.toml": 'links.site = "site.yml"'})
    assert [skip["rule"] for skip in project.report("--select", "link/nav")["skipped"]] == ["link/nav"]


def test_bad_yaml_is_named_with_its_line(project):
    result = project.write({"mkdocs.yml": "a: 1\nnav: ]\n"}).run("check", "--select", "link/nav")
    assert (result.exit_code, "mkdocs.yml:2" in result.output) == (2, True)
