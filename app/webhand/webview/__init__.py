"""The built-in browser: QtWebEngine, answering WebDriver commands with no port."""
