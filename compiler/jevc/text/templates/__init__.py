"""Jinja templates that specs and users supply, rendered exactly, repeatably and within limits."""

from jevc.text.templates.meter import TemplateFault
from jevc.text.templates.printing import Worded, printed
from jevc.text.templates.sandbox import UnknownName
from jevc.text.templates.template import UserTemplate

__all__ = ["TemplateFault", "UnknownName", "UserTemplate", "Worded", "printed"]
