"""Reads a domain from its YAML file, and says what is wrong with it."""

import re
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from pathlib import Path

import yaml

from jevc.assets import DOMAINS
from jevc.errors import JevcError
from jevc.invent.domain import Declaration, Domain, Merit, Question, Topic
from jevc.invent.snippets import before_blank, blanks_in, filled, names_in, outermost
from jevc.ir.resolve import resolve
from jevc.syntax.diagnostics import suggest
from jevc.syntax.parse import parse
from jevc.syntax.source import Source, read_source
from jevc.text.templates import UserTemplate

_KINDS = ("noul", "choice", "score", "number", "date")
Line = tuple[int, str]  # with its number in the file


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(DOMAINS.glob("*.yaml"))}


def find_domains(wanted: Sequence[str]) -> list[Domain]:
    """By name or by path; all the bundled ones if none is wanted."""
    known = bundled()
    parts = [part.strip() for w in wanted for part in ([w] if Path(w).is_file() else w.split(","))]
    paths = []
    for part in parts:
        if part not in known and not (Path(part).suffix or Path(part).is_file()):
            raise JevcError(
                f"there is no domain `{part}`; {suggest(part, known) or 'give a name or a path'}\n"
                f"A domain is a .yaml file of your own, or one of: {', '.join(known)}"
            )
        paths.append(known.get(part, Path(part)))
    return [
        read_domain(path, trusted=path in known.values()) for path in dict.fromkeys(paths or known.values())
    ]


def read_domain(path: Path, *, trusted: bool = False) -> Domain:
    """A trusted one is spared the compiler's checks, which the tests run on the bundled domains."""
    source = read_source(path, "domain")
    try:
        root = yaml.compose(source.text, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = "Indent with spaces, and put .jev text in a block, below `facts: |` or `concerns: |`."
        raise JevcError(f"{path}:{line}: this is not YAML: {error.problem}\n{advice}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise JevcError(f"{path} is not YAML: {error}") from None
    if root is None:
        raise JevcError(f"{path} is empty; a domain has a `subject`, `topics` and `questions`")
    reader = _Reader(path)
    domain = reader.domain(root)
    for end in () if trusted else (0, -1):
        reader.check(itemgetter(end))
    return domain


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._declarations: list[Declaration] = []
        self._trial: list[Line] = []  # a spec that uses every part of the domain
        self._named: list[tuple[int, str, list[str]]] = []  # a line, its fact, and those that it may name

    def domain(self, root: yaml.Node) -> Domain:
        keys = self._keys(root, "a domain", ("subject", "topics", "questions"), ("facts",))
        subject = " ".join(text.strip() for _, text in self._lines(keys["subject"]))
        if not subject or re.search(r'["\\{}\[\]]', subject):
            raise self._error(keys["subject"], "the `subject` is plain words, such as `the application`")
        self._declare(keys.get("facts"))
        topics = tuple(self._topic(*entry) for entry in self._entries(keys["topics"], "`topics`"))
        questions = tuple(map(self._question, self._blocks(keys["questions"])))
        if not questions or sum(len(topic.concerns) for topic in topics) < 2:
            raise self._error(root, "a domain needs at least one question and two concerns")
        name = re.sub(r"[^a-z0-9]+", "_", self._path.stem.lower()).lstrip("_0123456789").rstrip("_")
        return Domain(name or "custom", subject, tuple(self._declarations), topics, questions)

    def _topic(self, key: yaml.Node, body: yaml.Node) -> Topic:
        if not re.fullmatch(r"[^\W\d][\w -]*", key.value):
            raise self._error(key, "a topic is named in plain words, such as `credit history`")
        optional = "facts", "bars", "minor", "merits", "related"
        keys = self._keys(body, f"the topic `{key.value}`", ("concerns",), optional)
        self._declare(keys.get("facts"))
        bars, concerns, minor = (
            tuple(map(self._condition, self._lines(keys.get(kind)))) for kind in ("bars", "concerns", "minor")
        )
        merits = tuple(self._merit(line, concerns + minor) for line in self._lines(keys.get("merits")))
        related = tuple(
            self._facts(number, names_in(text), concerns + minor)
            for number, text in self._lines(keys.get("related"))
        )
        return Topic(key.value, bars, concerns, minor, merits, related)

    def _merit(self, line: Line, concerns: Sequence[str]) -> Merit:
        number, text = line
        end = outermost(text).find(" excuses ")
        facts = self._facts(number, names_in(text[end:])[1:] if end >= 0 else [], concerns)
        return Merit(self._condition((number, text[:end] if facts else text)), facts)

    def _facts(self, number: int, facts: Sequence[str], concerns: Sequence[str]) -> frozenset[str]:
        self._named += [(number, fact, names_in(" ".join(concerns))) for fact in facts]
        return frozenset(facts)

    def _declare(self, node: yaml.Node | None) -> None:
        for block in self._blocks(node):
            if block[0][1].split()[0] not in ("fact", "let", "param", "assume"):
                raise self._error(
                    block[0][0], "a line of `facts` starts with `fact`, `let`, `param` or `assume`"
                )
            self._trial += block
            self._declarations.append(Declaration("\n".join(text for _, text in block)))

    def _condition(self, line: Line) -> str:
        number, text = (
            line[0],
            re.sub(r'\s+#[^"]*$', "", line[1]).strip().removeprefix("- "),
        )  # a bullet, and no minus
        blanks = blanks_in(text)
        if "unless" in names_in(text):
            raise self._error(number, "a condition has no `unless`; put the exception under `merits`")
        if len(blanks) > 1 or (blanks and not re.search("[<>]", before_blank(text))):
            raise self._error(
                number, "a condition has at most one blank, after a `<` or a `>`: `age < {18, 21}`"
            )
        self._trial.append((number, f'noul _{len(self._trial)} "?"'))
        self._trial += [(number, f"    yes if {text}"), (number, "    no otherwise")]
        return text

    def _question(self, block: list[Line]) -> Question:
        (number, head), *outcomes = [(number, re.sub(r'\s+#[^"]*$', "", text)) for number, text in block]
        scales = [line for line in outcomes if line[1].split()[0] == "levels"]
        outcomes = [line for line in outcomes if line not in scales]
        if head.split()[0] not in _KINDS or len(outcomes) < 2:
            raise self._error(
                number,
                f"a question starts with one of {', '.join(_KINDS)}. Indented below it stand two outcomes "
                "or more, from the worst to the best, with no `if`",
            )
        ends = [*["if _open"] * (len(outcomes) - 1), "otherwise"]
        self._trial += [
            (number, head),
            *scales,
            *((n, f"{o} {end}") for (n, o), end in zip(outcomes, ends, strict=True)),
        ]
        texts = tuple(text.strip() for _, text in outcomes)
        levels = sorted(texts, key=scales[0][1].find) if scales else texts if head.startswith("score") else ()
        return Question(head, texts, tuple(levels))

    def check(self, choose: Callable[[Sequence[str]], str]) -> None:
        """The compiler reads the trial spec, and each of its findings is moved to its line of the file."""
        lines = [*self._trial, (1, "fact _open: bool")]
        source = Source(str(self._path), "\n".join(filled(text, choose) for _, text in lines))
        parsed = parse(source)
        found = {}
        for each in parsed.diagnostics if parsed.abandoned else resolve(parsed, UserTemplate).diagnostics:
            number, text = lines[source.line(each.span.start) - 1]
            text = text.strip().removeprefix("yes if ").removesuffix(" if _open")
            advice = "".join(f"\n    = {note}" for note in (each.hint, *each.notes) if note)
            found[number] = f"{self._path}:{number}: {each.message}\n    {text}{advice}"
        if found:
            raise JevcError("\nerror: ".join(found[number] for number in sorted(found)))
        for number, fact, known in self._named:
            if fact not in known:
                hint = suggest(fact, known) or "list only facts of this topic's concerns, with commas between"
                raise self._error(number, f"no concern of this topic names `{fact}`; {hint}")

    def _entries(self, node: yaml.Node, what: str) -> list[tuple[yaml.Node, yaml.Node]]:
        if not isinstance(node, yaml.MappingNode):
            raise self._error(node, f"{what} is made of `name: ...` lines")
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in seen:
                raise self._error(key, f"each name in {what} is plain text, and stands once")
            seen.add(key.value)
        return list(node.value)

    def _keys(
        self, node: yaml.Node, what: str, required: Sequence[str], optional: Sequence[str]
    ) -> dict[str, yaml.Node]:
        entries, known = self._entries(node, what), [*required, *optional]
        for key, _ in entries:
            if key.value not in known:
                hint = suggest(key.value, known) or f"it has {', '.join(known)}"
                raise self._error(key, f"{what} has no `{key.value}`; {hint}")
        keys = {key.value: value for key, value in entries}
        for name in required:
            if name not in keys:
                raise self._error(node, f"{what} needs its `{name}`")
        return keys

    def _lines(self, node: yaml.Node | None) -> Iterator[Line]:
        """Those of a block, or of a list of strings, without the empty ones and the comments."""
        for part in node.value if isinstance(node, yaml.SequenceNode) else filter(None, [node]):
            if not isinstance(part, yaml.ScalarNode) or _is_folded(part):
                raise self._error(
                    part, "this should be text: end the key's line in `|`, and indent the text below"
                )
            for number, text in enumerate(
                part.value.split("\n"), part.start_mark.line + 1 + (part.style == "|")
            ):
                try:
                    blanks_in(text)
                except ValueError as error:
                    raise self._error(number, str(error)) from None
                if text.strip() and not text.lstrip().startswith("#"):
                    yield number, text.rstrip()

    def _blocks(self, node: yaml.Node | None) -> list[list[Line]]:
        """Each line that starts in column one, with the indented lines below it."""
        blocks: list[list[Line]] = []
        for line in self._lines(node):
            if not blocks or not line[1][0].isspace():
                blocks.append([])
            blocks[-1].append(line)
        return blocks

    def _error(self, place: yaml.Node | int, message: str) -> JevcError:
        line = place if isinstance(place, int) else place.start_mark.line + 1
        return JevcError(f"{self._path}:{line}: {message}")


def _is_folded(node: yaml.ScalarNode) -> bool:
    """YAML has joined its lines into one."""
    return node.style == ">" or (not node.style and node.end_mark.line > node.start_mark.line)
