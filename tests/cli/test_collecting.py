import json

import pytest

from webhand.cli.main import main

FARES = "<table><tr><th>Stop<th>Fare<tr><td>Quay<td>=1+1<tr><td>Mill<td>007</table>"


def webhand(*arguments):
    with pytest.raises(SystemExit) as ended:
        main([*map(str, arguments)])
    return ended.value.code


def test_rows_are_written_by_a_run_and_by_its_replay_but_not_exported(site, tmp_path, capsys):
    saved, first, second = (tmp_path / name for name in ("fares.json", "first.csv", "second.json"))
    quiet = ("--headless", "--json")
    assert (
        webhand(
            "run", "Collect the table", "--url", site.page(FARES, "/fares"), "--save", saved, "--out", first, *quiet
        )
        == 0
    )
    assert json.loads(capsys.readouterr().out)["model"] is None
    assert first.read_text("utf-8-sig").splitlines() == ['"Stop","Fare"', '"Quay","\'=1+1"', '"Mill","007"']

    site.page(f"<div><p>New fares</p><section>{FARES.replace('Mill', 'Fort')}</section></div>", "/fares")
    assert webhand("replay", saved, "--out", second, *quiet) == 0
    assert json.loads(second.read_text()) == [{"Stop": "Quay", "Fare": "=1+1"}, {"Stop": "Fort", "Fare": "007"}]

    assert webhand("replay", saved, "--out", saved) == 2
    assert webhand("export", saved, "--out", tmp_path / "fares.py") == 2
    assert "cannot be written as a script: “Collect" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["rows.txt", "file/rows.csv"])
def test_a_bad_destination_is_refused_before_the_run(site, tmp_path, name):
    (tmp_path / "file").touch()
    address = site.page(f"{FARES}<script>report(1)</script>")
    assert webhand("run", "--step", "Collect the table", "--url", address, "--out", tmp_path / name, "--headless") == 2
    assert not site.reports
