"""The tabs. Each is a widget with its own keys, panels and status line."""
