"""How soon the window is usable after launch, and how soon Stop takes effect.

    python benchmarks/window.py [--times N]

Without a display, run it under `xvfb-run`. It needs the models.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

CASUAL = "I would rather like to look at whatever I have put aside to buy, attempt {}"


def probe_launch():
    """In a new process: start as `webhand` does, and report when a typed key shows and the demo page is there."""
    from PySide6.QtCore import QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from webhand.cli.main import main
    from webhand.ui.main_window import MainWindow

    def try_it(window):
        QTest.qWaitForWindowExposed(window)
        box = window.focusWidget()
        QTest.keyClicks(box, "a")
        box.repaint()
        assert box.toPlainText() == "a"
        print("usable", flush=True)
        wait_until(lambda: "Kiln" in page_title(window))
        print("page", flush=True)
        QApplication.quit()

    show = MainWindow.show
    MainWindow.show = lambda window: (show(window), QTimer.singleShot(0, lambda: try_it(window)))
    main([])


def page_title(window):
    from PySide6.QtWebEngineWidgets import QWebEngineView

    return window.findChild(QWebEngineView).title()


def wait_until(condition, seconds=180):
    from PySide6.QtCore import QEventLoop, QTimer

    deadline, loop = time.monotonic() + seconds, QEventLoop()
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        QTimer.singleShot(2, loop.quit)
        loop.exec()


def time_launch():
    began = time.monotonic()
    command = [sys.executable, __file__, "--probe"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        return {line.strip(): time.monotonic() - began for line in process.stdout}


def time_stops(times):
    from PySide6.QtWidgets import QApplication

    from webhand.ui.main_window import Launch, MainWindow

    app = QApplication([])
    window = MainWindow(Launch())
    window.show()
    workspace, runner = window.workspace, window.workspace.runner
    wait_until(lambda: runner.models.status.value.stage != "loading")
    model, calls = runner.models.models.language, []
    if not model.loaded:
        sys.exit(runner.models.status.value.message)
    for name in ("choose", "generate"):
        setattr(model, name, noting(getattr(model, name), calls))

    def stop_after(instruction, is_under_way):
        workspace.typed_runs.run(instruction, {})
        wait_until(lambda: is_under_way() or runner.idle)
        began = time.monotonic()
        runner.stop()
        wait_until(lambda: runner.idle)
        assert workspace.state.outcome.value.result.status == "stopped", "the run ended before Stop"
        return time.monotonic() - began

    def in_a_wait():
        later = time.monotonic() + 1
        return stop_after("Wait 60 seconds", lambda: time.monotonic() > later)

    def in_a_model_call(number):
        return stop_after(CASUAL.format(number), lambda: calls and time.monotonic() > calls[0] + 0.05)

    show("Stop during a wait", [in_a_wait() for _ in range(times)])
    show(f"Stop during a call to {model.title}", [in_a_model_call(number) for number in range(times)])
    window.close()
    app.quit()


def noting(call, calls):
    """While the call is under way, `calls` holds the time that it began."""

    def noted(*arguments, **options):
        calls.append(time.monotonic())
        try:
            return call(*arguments, **options)
        finally:
            calls.clear()

    return noted


def show(what, seconds):
    print(f"{what}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s, of {len(seconds)}")


def measure(times):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["WEBHAND_HOME"] = home
        launches = [time_launch() for _ in range(times)]
        show("Launch to a window that takes typing", [launch["usable"] for launch in launches])
        show("Launch to the demo page", [launch["page"] for launch in launches])
        time_stops(times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=5)
    parser.add_argument("--probe", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    probe_launch() if options.probe else measure(options.times)
