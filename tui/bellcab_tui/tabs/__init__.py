"""The four tabs: their keys, their panels and what their status line says."""
