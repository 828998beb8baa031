"""WebDriver's commands, by Selenium's names for them."""

from webhand.webview.commands import actions, capture, elements, extras, interaction, navigation, prompts, windows
from webhand.webview.commands.handler import Handler

HANDLERS: dict[str, Handler] = {
    name: handler
    for module in (actions, capture, elements, extras, interaction, navigation, prompts, windows)
    for name, handler in module.HANDLERS.items()
}
