"""Whole pages within a notebook's output."""

import html


def framed(page: str, height: int) -> str:
    """The page travels in the notebook, so it shows wherever the kernel is. Its scripts cannot reach the notebook."""
    style = f"width: 100%; height: {height}px; border: 1px solid #ccc"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
