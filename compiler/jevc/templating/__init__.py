"""Jinja templates that specs and users supply, rendered exactly, repeatably and within limits."""

from jevc.templating.meter import TemplateFault
from jevc.templating.printing import Worded, printed
from jevc.templating.template import UserTemplate

__all__ = ["TemplateFault", "UserTemplate", "Worded", "printed"]
