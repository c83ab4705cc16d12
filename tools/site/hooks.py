"""Gives MkDocs the project's pages, the source files that they link to, and their order.

The order is that of the tables under "The manual" in README.md, with the course's table in the
place of its link. So the site has no list of its own.
"""

import logging
import posixpath
import re
import textwrap
from pathlib import Path
from typing import Any

from dialect import INDENT, for_mkdocs, marked_lines
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[2]
COURSE = "samples/README.md"
LINK = re.compile(r"\]\((?![a-z]+:)([^)#]+)")
DOWNLOADS = (".css", ".ipynb", ".png", ".svg")
LANGUAGES = {".cu": "cuda", ".cuh": "cuda", ".cpp": "cpp", ".hpp": "cpp", ".def": "cpp", ".py": "python"}
log = logging.getLogger("mkdocs.hooks")


def read(name: str) -> str:
    return (ROOT / name).read_text(encoding="utf-8")


def target_of(page: str, link: str) -> str:
    """A link's path from the top folder. As on GitHub, a folder stands for its README."""
    name = posixpath.normpath(posixpath.join(posixpath.dirname(page), link))
    return f"{name}/README.md" if (ROOT / name / "README.md").exists() else name


def rows_of(page: str, text: str) -> list[tuple[str, str]]:
    """The label and the page of each link in the tables of `text`."""
    rows = "\n".join(line for line in text.splitlines() if line.startswith("|"))
    return [(label, target_of(page, link)) for label, link in re.findall(r"\[([^]]+)\]\(([^)#]+)\)", rows)]


def course() -> list[tuple[str, str]]:
    steps = []
    lessons = 0
    for label, page in rows_of(COURSE, read(COURSE)):
        lessons += page.startswith("samples/")
        prefix = {"samples": f"{lessons}. ", "labs": "Lab: "}.get(page.split("/")[0], "")
        steps.append((prefix + label, page))
    return steps


def on_config(config: MkDocsConfig) -> None:
    nav: list[dict[str, Any]] = [{"Home": "README.md"}]
    listed = set()
    for part in read("README.md").partition("\n## The manual\n")[2].split("\n### ")[1:]:
        entries = []
        for row in rows_of("README.md", part):
            for label, page in [row, *course()] if row[1] == COURSE else [row]:
                if page not in listed:
                    entries.append({label: page})
                listed.add(page)
        nav.append({part.splitlines()[0]: entries})
    config.nav = nav

    for pattern, table in [("docs/*.md", "README.md"), ("labs/*/README.md", COURSE), ("samples/*/main.cpp", COURSE)]:
        for path in ROOT.glob(pattern):
            page = path.relative_to(ROOT).as_posix().replace("main.cpp", "README.md")
            if page not in listed:
                log.warning("%s has no place on the site. Link to it from a table in %s.", page, table)


def listing(name: str) -> str:
    """A source file, or the names in a folder, as a block of code."""
    path = ROOT / name
    if path.is_dir():
        return "```text\n" + "\n".join(sorted(entry.name for entry in path.iterdir())) + "\n```\n"
    return f'````{LANGUAGES.get(path.suffix, "text")} linenums="1"\n{read(name)}````\n'


def folded_listing(name: str, is_open: bool) -> str:
    mark = "???+" if is_open else "???"
    return f'\n{mark} abstract "{posixpath.basename(name)}"\n\n' + textwrap.indent(listing(name), INDENT)


def with_kernels(page: str, text: str) -> str:
    """A lesson shows each file of kernels after the paragraph or table that first links to it."""
    if page.startswith("labs/"):
        folder = posixpath.dirname(page)
        name = posixpath.basename(folder)
        advice = f"`lab start {name} my-{name}` gives you this file as `{name}.cu`, and adds the limits to this handout."
        return f"{text}\n## The starter\n\n{advice}\n\n{listing(folder + '/starter.cu')}"
    lines: list[str] = []
    linked: list[str] = []
    shown = 0
    for line, is_code in marked_lines(text + "\n"):
        if not line and not is_code and not lines[-1].endswith(":"):  # a colon leads to what follows
            lines += [folded_listing(name, name.endswith("/minimal.cu")) for name in linked[shown:]]
            shown = len(linked)
        elif not is_code and re.match(r"(?!- |\d+\. )\S", line):  # a listing would cut a list in two
            names = (target_of(page, link) for link in LINK.findall(line) if re.fullmatch(r"\w+\.cuh?", link))
            linked = list(dict.fromkeys([*linked, *(name for name in names if (ROOT / name).exists())]))
        lines.append(line)
    return "\n".join(lines)


def site_name_of(name: str) -> str:
    return name if name.endswith((".md", *DOWNLOADS)) else f"{name}.md"


def page_text(page: str, wanted: list[str]) -> str:
    """Adds the files that the page links to to `wanted`. MkDocs reports those that do not exist."""

    def site_link(link: re.Match[str]) -> str:
        name = target_of(page, link[1])
        if (ROOT / name).exists() and name not in wanted:
            wanted.append(name)
        return "](" + posixpath.relpath(site_name_of(name), posixpath.dirname(page) or ".")

    text = with_kernels(page, for_mkdocs(read(page)))
    return "\n".join(line if is_code else LINK.sub(site_link, line) for line, is_code in marked_lines(text))


def on_files(files: Files, config: MkDocsConfig) -> Files:
    site = [file for file in files if file.src_dir != config.docs_dir]  # the theme's
    wanted = ["README.md", *config.extra_css]
    for name in wanted:  # which grows, as each page's links are found
        if name.endswith(DOWNLOADS):
            site.append(File(name, str(ROOT), config.site_dir, config.use_directory_urls))
        elif name.endswith(".md"):
            site.append(File.generated(config, name, content=page_text(name, wanted)))
        else:
            text = f"---\nsearch: {{exclude: true}}\n---\n# `{name}`\n\n{listing(name)}"
            site.append(File.generated(config, site_name_of(name), content=text))
    return Files(site)
