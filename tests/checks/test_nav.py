def test_both_directions_without_running_tags(project):
    site = f"""
        hook: !!python/object/apply:os.mkdir [{project.root}/ran]
        site_name: !ENV [NAME, a]
        not_in_nav: |
          /drafts/
        nav: &all
          - Home: index.md
          - Ops: [./ops/add.md, ops/Gone.md, https://example.invalid, *all]
        """
    project.write({"mkdocs.yml": site, "README.md": ""})
    project.write(dict.fromkeys((f"docs/{n}.md" for n in ("index", "ops/add", "ops/gone", "drafts/a")), ""))
    assert project.findings("link/nav") == [
        ("link/nav", "docs/ops/gone.md", 1),
        ("link/nav", "mkdocs.yml", 7),
    ]
    assert not (project.root / "ran").exists()


def test_translations_follow_their_twins(project):
    base = "plugins: {i18n: {docs_structure: folder}}"
    site = "INHERIT: base.yml\nplugins: {i18n: {languages: [locale: en, locale: zh]}}\nnav: [en/a.md, b.md]"
    project.write({"mkdocs.yml": site, "base.yml": base})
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


def test_entries_that_a_strict_build_rejects(project):
    site = "exclude_docs: old/\ndraft_docs: new.md\nnav: [index.md, old/a.md, new.md, 'index.md#use']"
    project.write({"mkdocs.yml": site})
    project.write(dict.fromkeys(("docs/index.md", "docs/README.md", "docs/old/a.md", "docs/new.md"), ""))
    assert project.messages("link/nav") == [
        "MkDocs leaves this page out, because docs/index.md has the same address",
        "the nav lists old/a.md, but the configuration excludes it from the site",
        "the nav lists new.md, but the configuration excludes it from the site",
        "the nav lists index.md#use, but there is no such page",
    ]


def test_each_language_needs_its_pages_without_a_fallback(project):
    languages = "[{locale: en, default: true}, locale: zh, {locale: fr, nav: [c.md]}]"
    site = f"plugins: [i18n: {{fallback_to_default: false, languages: {languages}}}]\nnav: [a.md, b.md]"
    project.write({"mkdocs.yml": site, **{f"docs/{name}.md": "" for name in ("a", "a.zh", "b.en", "c.fr")}})
    assert project.messages("link/nav") == [
        "the nav lists b.md, but there is no such page in the build for `zh`"
    ]


def test_the_environment_is_read_anew(project, monkeypatch):
    project.write(
        {"mkdocs.yml": "docs_dir: !ENV [PAGES, docs]\nnav: [a.md]", "docs/a.md": "", "web/x.png": ""}
    )
    assert project.messages("link/nav") == []
    monkeypatch.setenv("PAGES", "web")
    assert project.messages("link/nav") == ["the nav lists a.md, but there is no such page"]


def test_the_only_site_is_found_in_any_folder(project):
    project.write({"web/site/mkdocs.yml": "nav: [gone.md]", "tests/data/mkdocs.yml": "nav: [other.md]"})
    assert project.messages("link/nav") == ["the nav lists gone.md, but there is no such page"]


def test_translations_are_asked_for_only_if_the_nav_has_some(project):
    project.write({f"docs/{name}.md": "# T\n" for name in ("a", "a_zh", "b", "b_zh", "c_zh")})
    project.write({"mkdocs.yml": "nav: [a.md, b.md]\n"})
    assert project.findings("link/nav") == [("link/nav", "docs/c_zh.md", 1)]
    project.write({"mkdocs.yml": "nav: [a.md, a_zh.md, b.md, c_zh.md]\n"})
    assert project.findings("link/nav") == [("link/nav", "docs/b_zh.md", 1)]
