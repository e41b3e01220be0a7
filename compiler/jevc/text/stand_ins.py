"""A spec's code as a finding quotes it. No model ever saw a param's name, so something else stands for it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, count

from jevc.ir.documents.notations import is_number
from jevc.ir.domains import Options
from jevc.ir.kinds import Kind
from jevc.ir.nodes import Pick, Read, Variable
from jevc.ir.policy import Policy
from jevc.syntax.diagnostics import shortened
from jevc.syntax.source import Source, Span


@dataclass(frozen=True, kw_only=True)
class StandIns(Source):
    """It quotes the document's own value of a param, or else a letter, and remembers the letters."""

    policy: Policy
    letters: dict[Variable, str] = field(default_factory=dict)

    @classmethod
    def of(cls, policy: Policy) -> "StandIns":
        return cls(policy.source.name, policy.source.text, policy=policy)

    def quote(self, span: Span) -> str:
        text, done = "", span.start
        for use, param in _uses(self.policy):
            if done <= use.start and use.end <= span.end:
                text, done = text + self.text[done : use.start] + self._stand_in(param), use.end
        text += self.text[done : span.end]
        return Source(self.name, text).quote(Span(0, len(text)))

    def _stand_in(self, param: Variable) -> str:
        document = self.policy.document
        if document and param.name in document.written:
            return param.domain.label(document.written[param.name])
        if param not in self.letters:
            taken = {*self.letters.values(), *(variable.name for variable in self.policy.variables)}
            taken |= {let.name for let in self.policy.lets}
            first = "NMK" if is_number(param.domain.value(0)) else "XYZ"
            free = chain(first, (f"{first[0]}{number}" for number in count(2)))
            self.letters[param] = next(letter for letter in free if letter not in taken)
        return self.letters[param]

    def glosses(self) -> Iterator[str]:
        """What the letters so far stand for. The names of one pick share a sentence."""
        groups: dict[object, list[Variable]] = {}
        for param in self.letters:
            groups.setdefault(param.domain, []).append(param)
        for params in groups.values():
            letters = " and ".join(self.letters[param] for param in params)
            values = shortened(self._values(params[0]), 200)
            yield f"{letters} {'vary' if params[1:] else 'varies'} by item: {values}."

    def _values(self, param: Variable) -> str:
        domain = param.domain
        if domain.is_ordered:
            return f"{domain.label(0)} to {domain.label(domain.size - 1)}"
        labels = [domain.label(place) for place in range(min(domain.size, 50))]
        if isinstance(domain, Options) and domain.is_rule:
            pick = next(
                node for node in self.policy.nodes if isinstance(node, Pick) and node.variable is param
            )
            labels = [self.quote(option.span) for option in pick.options[:50]]
            return ("; " if pick.kind is Kind.BOOL else ", ").join(labels)
        return " or ".join(filter(None, [", ".join(labels[:-1]), labels[-1]]))


@lru_cache(16)
def _uses(policy: Policy) -> list[tuple[Span, Variable]]:
    """Each place where a param's name was typed, in order."""
    places = {param.span: param for param in policy.params}
    for node in policy.nodes:
        if isinstance(node, Read | Pick) and not node.variable.is_fact:
            start = policy.source.text.find(node.variable.name, node.span.start, node.span.end)
            if start >= 0:  # its span may take in parentheses
                places[Span(start, start + len(node.variable.name))] = node.variable
    return sorted(places.items(), key=lambda pair: pair[0])
