import json

import pytest
from selenium.webdriver.common.by import By


def save(folder, name, *items, nested=True):
    path = folder / name / "trajectory.json" if nested else folder / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(items))
    return path


def scored(score, *sites):
    return {"configs": {"sites": sites}}, {"type": "evaluation", "score": score}


@pytest.fixture(params=[True, False], ids=["folders", "files"])
def results(request, tmp_path):
    folder, nested = tmp_path / "results", request.param
    for number in range(1, 13):
        save(folder, str(number), *scored(0.0, "reddit", "map"), nested=nested)
    save(folder, "20", *scored(0.0, "map"), {"type": "evaluation", "score": 1.0}, nested=nested)
    save(folder, "21", *scored(0.5, "map"), nested=nested)
    save(folder, "22", *scored(1.0, "map"), {"type": "evaluation"}, nested=nested)
    save(folder, "23", *scored(1.0), nested=nested)
    save(folder, "unjudged", {"type": "action"}, nested=nested)
    save(folder, "wordy", *scored("good", "map"), nested=nested)
    save(folder, "torn", nested=nested).write_text('[{"type": ')
    (folder / "empty").mkdir()
    return folder


def test_the_json_report(command, results, tmp_path):
    def totals(total, successes, accuracy, average):
        counts = {"total_samples": total, "successful_samples": successes, "failed_samples_count": total - successes}
        return {**counts, "accuracy": accuracy, "average_score": average}

    code, report, err = command("report", results, "--json", "--out", tmp_path / "report.json")

    first = ["1", "10", "11", "12", "2"]
    assert report == {
        **totals(16, 3, 18.75, 0.1562),
        "score_distribution": {"0.0": 13, "0.5": 1, "1.0": 2},
        "failed_samples": [*first, "22", "3", "4", "5", "6"],
        "sample_details": [{"sample_name": name, "score": 0.0, "site": "reddit"} for name in first],
        "site_statistics": {
            "reddit": {"port": "9999", **totals(12, 0, 0.0, 0.0), "failed_samples": first},
            "map": {"port": "3000", **totals(3, 2, 66.67, 0.5), "failed_samples": ["22"]},
        },
    }
    assert (code, json.loads((tmp_path / "report.json").read_text())) == (0, report)
    assert [line.split()[2] for line in err.splitlines()] == ["empty:", "torn:", "unjudged:", "wordy:"]


def test_the_console_report(command, results):
    lines = command("report", results)[1].splitlines()
    expected = [
        "Accuracy: 18.75%",
        "Accuracy for 812 samples: 0.0037 (3/812)",
        "  Score 0.0: 13 samples (81.25%)",
        "MAP (Port: 3000):",
        "REDDIT (Port: 9999):",
        "  Failed Sample Examples: 1, 10, 11",
    ]
    assert [line for line in lines if line in expected] == expected


@pytest.mark.parametrize(("name", "message"), [("nowhere", "Cannot read"), ("", "no scored result")])
def test_a_folder_without_results_is_bad_input(command, tmp_path, name, message):
    code, _, err = command("report", tmp_path / name)
    assert (code, message in err) == (2, True)


def test_a_person_steps_through_a_failure(command, embedded, site, tmp_path):
    markup = "<script>document.title = 'ran'</script>"
    steps = [
        {"type": "observation", "image_path": "images/start #1.png"},
        {"type": "action", "instruction": "Click Oak", "message": markup},
        {"type": "observation", "image_path": "../../outside.png"},
    ]
    images = save(tmp_path / "results", "lost", *steps, *scored(0.0, "park")).with_name("images")
    save(tmp_path / "results", "won", *scored(1.0, "park"))
    images.mkdir()
    for path in (images / "start #1.png", tmp_path / "outside.png"):
        path.touch()
    command("report", tmp_path / "results", "--out", tmp_path / "report.html")

    embedded.get(site.file((tmp_path / "report.html").read_bytes(), headers={"Content-Type": "text/html"}))
    [failure] = embedded.find_elements(By.CLASS_NAME, "task")
    failure.find_element(By.TAG_NAME, "summary").click()
    assert ("The start" in failure.text, "Click Oak" in failure.text) == (True, False)
    failure.find_element(By.XPATH, ".//button[.='Next']").click()
    assert ("2 of 2" in failure.text, markup in failure.text, embedded.title) == (True, True, "Results: results")
    [picture] = failure.find_elements(By.TAG_NAME, "img")
    assert picture.get_dom_attribute("src") == "results/lost/images/start%20%231.png"
