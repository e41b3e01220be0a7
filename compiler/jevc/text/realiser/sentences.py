"""Puts a planned clause or noun phrase into English."""

from collections.abc import Hashable
from fractions import Fraction
from typing import Literal, assert_never

from jevc.ir.kinds import Kind
from jevc.ir.nodes import Constant, Read
from jevc.syntax.source import Source
from jevc.text.plan import tree
from jevc.text.plan.measures import RATE
from jevc.text.realiser import arithmetic, lists
from jevc.text.realiser.clauses import DENIAL, coordinated, negated
from jevc.text.realiser.names import Names, element_noun, speaks_of_its_element
from jevc.text.realiser.phrases import Phrase, analysed, bulleted, composed, denied, listed
from jevc.text.realiser.values import MARK, PLURAL, Holes, filled, inflected, split_clause
from jevc.text.style import Style

MOMENTS: dict[Kind, Literal["date", "time"]] = {Kind.DATE: "date", Kind.TIME: "time", Kind.DATETIME: "time"}
_PREPOSITIONS = {"date": (" on ",), "time": (" on ", " at ")}


class Realiser:
    """Without `holes`, params stand as they were typed."""

    def __init__(self, source: Source, names: Names, style: Style, holes: Holes | None) -> None:
        self._source, self.names, self.style, self._holes = source, names, style, holes
        self._known: dict[Hashable, Phrase] = {}  # the shapes of a passage share most of their clauses

    def phrase(self, plan: tree.Part) -> Phrase:
        match plan:  # the commonest first
            case tree.Coordination():
                return coordinated(plan.joint, tuple(map(self.phrase, plan.clauses)), self.style)
            case tree.Statement(tree.Name(node, []), holds):
                if (node, holds) not in self._known:
                    self._known[node, holds] = self._statement(*plan)
                return self._known[node, holds]
            case tree.Statement():
                return self._statement(*plan)
            case tree.Limits(tree.Name(node, []), limits, joint):
                if (key := (node, joint, *limits)) not in self._known:
                    self._known[key] = self._limits(plan)
                return self._known[key]
            case tree.Limits():
                return self._limits(plan)
            case tree.Name():
                return self._with_arguments(self.names.noun(plan), plan)
            case tree.Parameter(name):
                return Phrase(f"the given {_spaced(name)}")
            case tree.Position(place):
                return Phrase(f"the {element_noun(place.element)}'s {self.names.place(place)}")
            case tree.Reduction():
                return lists.reduction(plan, self.names, self.phrase)
            case tree.Quantified():
                return lists.quantified(plan, self.phrase)
            case tree.Value():
                return self._numeral(plan)
            case tree.Symbol():
                return self.names.symbol(plan)
            case tree.Operation():
                template = plan.words if isinstance(plan.words, str) else plan.words(plan.use)
                return composed(template, *map(self.phrase, plan.operands))
            case tree.Sum() | tree.Share() | tree.Excess() | tree.Each():
                return arithmetic.worded(plan, self.phrase)
            case tree.Distance():
                between = "in days between {} and {}" if plan.kind is Kind.DATE else "between {} and {}"
                return composed(f"the absolute difference {between}", *map(self.phrase, plan.ends))
            case tree.Count():
                return bulleted("the number of these that hold", [*map(self.phrase, plan.clauses)])
            case tree.Bracketed():
                return composed("({})", self.phrase(plan.inner))
            case tree.Verbatim(node, holds) if node.kind is Kind.BOOL:
                return Phrase(f"{'' if holds else 'not '}`{self._source.quote(node.span)}`")
            case tree.Verbatim(node):
                return analysed(self._source.quote(node.span))
            case bool():
                return Phrase(f"(a condition that {'always' if plan else 'never'} holds)")
            case tree.Comparison():
                return self._comparison(plan)
            case tree.Membership():
                return self._membership(plan)
            case tree.Equivalence():
                heading = "both or neither of these hold" if plan.holds else "exactly one of these holds"
                return bulleted(heading, [*map(self.phrase, plan.sides)])
            case _:
                assert_never(plan)

    def _with_arguments(self, words: Phrase, name: tree.Name) -> Phrase:
        """In parentheses, so that it is plain where they end."""
        words = words._replace(subject="") if name.arguments else words
        given = [(_spaced(parameter), value) for parameter, value in name.arguments if value is not None]
        if not given:
            names = " and ".join(_spaced(parameter) for parameter, _ in name.arguments)
            return words._replace(text=words.text + f" (for a given {names})" * bool(names))
        parts = [
            (parameter, isinstance(value, tree.NounPhrase), self.phrase(value).text)
            for parameter, value in given
        ]
        if len(parts) == 1 and parts[0][1]:
            return words._replace(text=f"{words.text} (for {parts[0][2]})")
        where = (
            f"the given {name} is " + (text if is_noun else f"whether [{text}]")
            for name, is_noun, text in parts
        )
        return words._replace(text=f"{words.text} (where {'; '.join(where)})")

    def _numeral(self, value: tree.Value) -> Phrase:
        if isinstance(value.node, Constant) and isinstance(value.node.value, Fraction):
            return analysed(filled(value, value.node.value))
        if self._holes is None:
            typed = self._source.quote(value.node.span)
            return analysed(
                inflected(value.unit or "{}", singular=False).replace(RATE, "{}").replace("{}", typed)
            )
        return Phrase(f"{MARK}{self._holes.setdefault(value, len(self._holes))}{MARK}")

    def _agreeing(self, words: str, value: tree.Value) -> str:
        return PLURAL.sub(lambda forms: self._numeral(value._replace(unit=forms[0])).text, words)

    def _being(self, subject: tree.NounPhrase, complement: Phrase) -> Phrase:
        """The subject, its "is" or "are", and the complement."""
        noun = self.phrase(tree.Bracketed(subject) if isinstance(subject, tree.Each) else subject)
        if isinstance(subject, tree.Value) and isinstance(subject.node, Read) and self._holes is not None:
            name = self.names.noun(tree.Name(subject.node))  # "1 is at least 2" would look like a slip
            noun = composed("{} (here {})", name, noun)._replace(is_plural=name.is_plural)
        if isinstance(subject, tree.Name) and not subject.arguments and not noun.has_joiner:
            noun = noun._replace(subject=f"{noun.text} ")
        return composed(f"{{}} {noun.verb} {{}}", noun, complement)._replace(
            is_closed=complement.is_closed and not noun.has_joiner, subject=noun.subject, owner=noun.owner
        )

    def _statement(self, name: tree.Name | tree.Parameter, holds: bool) -> Phrase:
        truth = "true" if holds else "false"
        if isinstance(name, tree.Parameter):
            return self._being(name, Phrase(truth))
        wording = name.named.wording
        is_negated = not holds and wording.negated
        words = self.names.tagged(wording.negated if is_negated else wording.says, name)
        if words and speaks_of_its_element(name):
            words = inflected(words, singular=False)
            plain = words if holds or is_negated else negated(words)
            clause = self._with_arguments(analysed(plain or words), name)
            return clause if plain else composed(DENIAL, clause)
        if wording.called or name.elements or name.arguments:
            return self._being(name, Phrase(truth))
        return composed(f"{{}} is {truth}", analysed(name.named.name))

    def _comparison(self, plan: tree.Comparison) -> Phrase:
        if plan.sign in ("=", "!="):
            same = "equal to" if plan.kind is Kind.NUMBER else "the same as"
            relation = same if plan.sign == "=" else f"not {same}"
        else:
            relation = self.style.comparison(plan.sign, MOMENTS.get(plan.kind, "noun"))
        return self._being(plan.subject, composed("{} {}", Phrase(relation), self.phrase(plan.other)))

    def _limits(self, plan: tree.Limits) -> Phrase:
        subject, (sign, last), says = plan.subject, plan.limits[-1], self.names.says(plan.subject)
        is_denial, moment, is_long = sign == "!=", MOMENTS.get(last.node.kind), len(plan.limits) > 1
        values = [
            self._numeral(value._replace(unit=split_clause(says, value.unit)[1]) if says else value)
            for _, value in plan.limits
        ]

        def amount(use: Literal["clause", "noun", "count"]) -> str:
            words = [self.style.comparison(s.strip("!"), moment or use) for s, _ in plan.limits]
            if sign in ("=", "!="):
                return f"{words[0]} {listed(values, 'or').text}"
            return f" {plan.joint} ".join(f"{w} {value.text}" for w, value in zip(words, values, strict=True))

        if says:
            before, _, after = (self._agreeing(part, last) for part in split_clause(says, None))
            # The comparison has its own "on", or none: "was placed before", not "was placed on before".
            before = before[:-3] if moment and before.endswith(_PREPOSITIONS[moment]) else before
            has_joiner = is_long or analysed(says).has_joiner
            clause = Phrase(before + amount("clause") + after, has_joiner, analysed(before).subject)
            clause = clause._replace(is_closed=not analysed(says).has_joiner)
            return composed(DENIAL, clause) if is_denial else clause
        complement = denied(values).text if is_denial else amount("noun")
        if not isinstance(subject, tree.Count):
            return self._being(subject, Phrase(complement, is_long, is_closed=True))
        if is_long or is_denial:
            heading = f"the number of these that hold is {complement}"
        else:
            heading = f"{amount('count')} of these {self._agreeing('[holds|hold]', last)}"
        return bulleted(heading, [*map(self.phrase, subject.clauses)])

    def _membership(self, plan: tree.Membership) -> Phrase:
        values = [*map(self.names.symbol, plan.values)]
        either = listed(values, "or")
        if not (says := inflected(self.names.says(plan.subject), singular=False)):
            return self._being(
                plan.subject, (either if plan.holds else denied(values))._replace(is_closed=True)
            )
        if not plan.holds and not values[1:] and (denial := negated(says.replace("{}", either.text))):
            return analysed(denial)
        own = analysed(says.replace("{}", values[0].text))  # the verb may be in the value's wording
        clause = Phrase(says.replace("{}", either.text), own.has_joiner or either.has_joiner, own.subject)
        return clause._replace(is_closed=not own.has_joiner) if plan.holds else composed(DENIAL, clause)


def _spaced(name: str) -> str:
    return name.replace("_", " ")
