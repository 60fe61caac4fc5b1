from pkgutil import resolve_name

from bellcab_tui.ui.screen import TABS, MainScreen

TAB_TYPES = [resolve_name(entry) for entry in TABS.values()]
BINDINGS = [binding for node in (MainScreen, *TAB_TYPES) for binding in node.BINDINGS]
