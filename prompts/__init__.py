"""Every prompt, as a Jinja template beside this file."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("prompts", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(name: str, /, **values: object) -> str:
    """Fill `<name>.jinja`. Values are inserted as text and never read as template code."""
    return _environment().get_template(f"{name}.jinja").render(values).strip()
