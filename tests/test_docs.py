"""The docs' examples work, and their key tables are the app's."""

import doctest
import re
from pathlib import Path

import bellcab
from bellcab.game.lessons import load_lesson, shipped_lessons
from bellcab.game.puzzles.level import read_level
from bellcab.game.puzzles.puzzle import puzzle_of
from bellcab_tui.cli.arguments import command_parsers
from support.keys import BINDINGS

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_python_examples():
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), False, encoding="utf-8")
    assert tried > 10 and not failed


def test_the_example_toml_world():
    world = bellcab.load(blocks(page("worlds.md"), "toml")[0])
    assert (world.gamma, world.model.outcomes(5, 0)) == (0.9, [(1, 11, 4.9, False)])


def test_the_example_maps():
    assert [bellcab.load(text).model.n_states for text in blocks(page("worlds.md"), "text")] == [
        240,
        12,
        12,
    ]


def test_the_example_lesson(tmp_path):
    (tmp_path / "rain.toml").write_text(blocks(page("lessons.md"), "toml")[0])
    assert load_lesson(str(tmp_path / "rain.toml")).stops[1].scenario.world.options == {
        "is_rainy": True
    }
    assert all(f"`{name}`" in page("lessons.md") for name in shipped_lessons())


def test_the_example_level():
    assert puzzle_of(read_level(blocks(page("puzzles.md"), "toml")[0], "mine")).par == 1


def test_every_key_and_option_is_documented():
    for binding in BINDINGS:
        keys = " ".join(f"`{name}`" for name in binding.key_display.split())
        assert f"| {keys} | {binding.description} |" in page("screen.md")
    helps = "".join(parser.format_help() for parser in command_parsers().values())
    assert all(f"`{option}" in page("commands.md") for option in re.findall(r"--[a-z-]+", helps))


def test_links_lead_somewhere():
    for path in (ROOT / "README.md", *(ROOT / "docs").iterdir()):
        for target in re.findall(r"\]\(([^)#]+)", path.read_text("utf-8")):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"
