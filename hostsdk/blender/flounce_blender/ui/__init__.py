"""The sidebar: its properties, buttons and panels."""
