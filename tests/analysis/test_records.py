import json

from earmark.analysis.records import write_results


def test_figures_are_rounded_and_settings_are_not(tmp_path):
    recipe = {"learning_rate": 1e-5}
    write_results(tmp_path / "r.json", {"lcc": 0.123456, "recipe": recipe, "paper_recipe": recipe})
    written = json.loads((tmp_path / "r.json").read_text())
    assert (written["lcc"], written["recipe"], written["paper_recipe"]) == (0.1235, recipe, recipe)
