"""One pass or fail report for several automations."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from webhand.automation.repairs import Repair
from webhand.core.i18n import tr
from webhand.core.steps import RunResult
from webhand.core.strings import one_line
from webhand.storage.atomic_files import write_atomically


@dataclass(frozen=True, slots=True)
class Verdict:
    name: str
    result: RunResult
    repairs: Sequence[Repair] = ()

    @property
    def passed(self) -> bool:
        return self.result.status == "done"

    @property
    def detail(self) -> str:
        """Why it failed, or what was healed."""
        if self.passed:
            return one_line(" ".join(tr("Healed: {words}", words=repair.words) for repair in self.repairs))
        if self.result.status == "unconfirmed":
            return tr("Something was sent, and nothing shows whether the site took it.")
        failed = [step for step in self.result.steps[-1:] if not step.success]
        return one_line(f"{failed[0].instruction}: {failed[0].message}") if failed else tr("Stopped.")


def report_text(verdicts: Sequence[Verdict]) -> str:
    lines = [f"{'pass' if each.passed else 'FAIL'}  {one_line(each.name)}  {each.detail}".strip() for each in verdicts]
    passed = sum(each.passed for each in verdicts)
    summary = f"{'PASS' if passed == len(verdicts) else 'FAIL'}: {passed} of {len(verdicts)} passed."
    return "\n".join([*lines, summary])


def write_report(verdicts: Sequence[Verdict], path: Path) -> None:
    """JUnit XML, which CI servers read, if the name ends in .xml. Otherwise plain text."""
    write_atomically(path, _junit(verdicts) if path.suffix.lower() == ".xml" else f"{report_text(verdicts)}\n".encode())


def _junit(verdicts: Sequence[Verdict]) -> bytes:
    failures = sum(not each.passed for each in verdicts)
    suite = ElementTree.Element("testsuite", name="webhand", tests=str(len(verdicts)), failures=str(failures))
    for each in verdicts:
        seconds = sum(step.seconds for step in each.result.steps)
        case = ElementTree.SubElement(suite, "testcase", name=one_line(each.name), time=f"{seconds:.3f}")
        if each.detail:
            ElementTree.SubElement(case, "system-out" if each.passed else "failure").text = each.detail
    return bytes(ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True))
