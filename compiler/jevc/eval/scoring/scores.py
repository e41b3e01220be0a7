"""One pass over the items, and each model's scores."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from jevc import stages
from jevc.errors import JevcError
from jevc.eval.scoring.abstention import Abstentions
from jevc.eval.scoring.changes import Changes, OldAnswers
from jevc.eval.scoring.diagnosis import Finding, diagnose
from jevc.eval.scoring.intervals import Estimate, mean_of
from jevc.eval.scoring.marks import Questions
from jevc.eval.scoring.predictors import Predictor
from jevc.eval.scoring.probes import Probes, ProbeScore
from jevc.eval.scoring.sample import SEARCHES, SIZE, Explain, Explained, Pattern, Sample
from jevc.eval.scoring.spending import Spending
from jevc.eval.scoring.tally import Tally
from jevc.formats.items.batch import ItemBatch
from jevc.formats.items.meta import HUNTED, PolicyNote
from jevc.formats.items.read import distinct_batches


@dataclass(frozen=True)
class SkillScore:
    category: str
    tally: Tally
    # None in a skill whose questions are all undecidable.
    accuracy: Estimate | None
    brier: Estimate | None
    ece: float | None
    extras: dict[str, float]
    policies: list[PolicyNote]  # those whose misreadings were tried
    findings: list[Finding]
    patterns: list[Pattern]
    notes: list[str]
    more_items: int | None  # where nothing is listed, but something nearly is

    @property
    def n(self) -> int:
        return self.tally.chance.n


@dataclass(frozen=True)
class Scores:
    model: str
    skills: dict[str, SkillScore]
    notes: list[str]
    spending: Spending
    changes: Changes | None  # since the older answers, if there are any
    probes: dict[str, dict[str, ProbeScore]]  # by skill and kind

    def pooled(self, category: str | None = None) -> Estimate | None:
        """The mean of the skills' accuracies. Missing-fact pairs repeat other skills, and stay out."""
        accuracies = [
            skill.accuracy
            for name, skill in self.skills.items()
            if skill.accuracy and category in (None, skill.category) and not is_pairs(name)
        ]
        return mean_of(accuracies) if accuracies else None

    def overall(self) -> Estimate | None:
        """The pooled accuracy, or that of the missing-fact pairs where they are all there is."""
        accuracies = [skill.accuracy for skill in self.skills.values() if skill.accuracy]
        return self.pooled() or (mean_of(accuracies) if accuracies else None)

    def mostly_unanswered(self) -> str | None:
        """Why the scores are no measure of the model, if they are not."""
        asked = sum(skill.n for skill in self.skills.values())
        unanswered = sum(skill.tally.unanswered for skill in self.skills.values())
        if 2 * unanswered <= asked:
            return None
        return f"{unanswered:,} of {asked:,} questions are unanswered, so the scores do not measure the model"

    def abstentions(self) -> Abstentions:
        return Abstentions.of_all(skill.tally.abstentions for skill in self.skills.values())

    def by_category(self) -> dict[str, Estimate]:
        categories = sorted({skill.category for skill in self.skills.values()})
        return {category: pooled for category in categories if (pooled := self.pooled(category))}


def is_pairs(skill: str) -> bool:
    return skill.rpartition("/")[2] == "missing_facts"


def score(
    batches: Iterable[ItemBatch],
    models: Sequence[Predictor],
    old: OldAnswers | None = None,
    explain: Explain | None = None,
) -> list[Scores]:
    """With `explain`, patterns are looked for, and compete with the findings."""
    tallies: list[dict[str, Tally]] = [defaultdict(Tally) for _ in models]
    changed = [Changes(old) if old else None for _ in models]
    probed = [Probes() for _ in models]
    categories: dict[str, str] = {}
    policies: dict[str, PolicyNote] = {}
    stages.begin("the answers")
    for batch in distinct_batches(batches):
        for item in batch.likes:
            if not item.probe:
                categories.setdefault(item.skill, item.category)
            if item.meta and item.meta.spec and item.meta.policy:
                policies.setdefault(item.meta.spec, item.meta.policy)
        questions = Questions(batch)
        # A probe repeats its base, and would weigh on every other figure.
        by_skill = list(questions.by(lambda item, _: None if item.probe else item.skill, questions.starts))
        for model, tally, changes, probes in zip(models, tallies, changed, probed, strict=True):
            predictions = model.predict(questions)
            probes.add(predictions)
            for skill, places in by_skill:
                if skill is not None:
                    tally[skill].add(predictions, questions.rows[places])
            if changes:
                changes.add(predictions)
    if not categories:
        but = ": a probe is scored against its base item" * any(probes.alone() for probes in probed)
        raise JevcError(f"there are no items to score{but}")
    remarks = [model.finish() for model in models]
    if old:
        old.finish()
    scores = []
    for model, label, tally, notes, changes, probes in zip(
        models, _names(models), tallies, remarks, changed, probed, strict=True
    ):
        tried = sum(skill.tried for skill in tally.values())
        worst = sorted(tally.values(), key=lambda skill: -skill.failed)
        samples = [sample for skill in worst for sample in skill.samples.values()]
        known, search = (policies, explain) if model.reads_rule else ({}, None)
        skills = {
            name: _skill(name, categories[name], tally[name], known, tried, search, samples)
            for name in sorted(tally)
        }
        notes = notes + [note for skill in skills.values() for note in skill.notes] + probes.notes()
        scores.append(
            Scores(label, skills, notes + _notes(tally, policies), model.spending, changes, probes.scores())
        )
    return scores


def _names(models: Sequence[Predictor]) -> list[str]:
    """The models' own names, or their files' where those would be confused."""
    for names in ([model.name for model in models], [str(model.path) for model in models]):
        if len(set(names)) == len(names):
            return names
    return [f"{name} ({number})" for number, name in enumerate(names, 1)]


def _skill(
    name: str,
    category: str,
    tally: Tally,
    policies: Mapping[str, PolicyNote],
    tried: int,
    explain: Explain | None,
    samples: Sequence[Sample],
) -> SkillScore:
    """`samples` are those of the whole run, in the order in which they deserve a search."""
    stages.begin("the misreadings")
    accuracy, brier = tally.groups.estimates(name) if tally.chance.n else (None, None)
    specs = [spec for spec in tally.evidence if spec in policies and policies[spec].misreadings]
    # Each spec's findings stay in their order; the spec with the most to explain comes first.
    by_spec: dict[str | None, Explained] = {
        spec: Explained(diagnose(tally.evidence[spec], policies[spec], tried)) for spec in specs
    }
    for spec, sample in tally.samples.items():
        findings = by_spec[spec].findings if spec in by_spec else []
        if explain and (findings or sample in samples[:SEARCHES]):
            by_spec[spec] = explain(sample.answered(), policies.get(spec or ""), findings, len(samples))
    found = sorted(by_spec.values(), key=lambda each: -sum(finding.followed for finding in each.findings))
    notes = [f"In {name} {note}" for each in found for note in each.notes]
    for evidence in (tally.evidence[spec] for spec in specs):
        if evidence.is_cut:
            notes.append(
                f"The misreadings of {name} count the first {evidence.counts.total():,} answers "
                f"on {policies[evidence.spec].file}."
            )
    is_sampled = any(sample.seen > SIZE for sample in tally.samples.values())
    if is_sampled:  # more items would not reach the search
        found = [each.without_advice() for each in found]
    patterns = sorted((pattern for each in found for pattern in each.patterns), key=lambda p: -p.weight)
    tally.keep_failures({example for pattern in patterns for example in pattern.examples})
    if patterns and is_sampled:
        notes.append(f"The patterns of {name} count a sample of {SIZE:,} items of each spec.")
    if more := min((each.more_items for each in found if each.more_items), default=None):
        notes.append(
            f"In {name} the errors may have a cause, but the answers are too few to tell it from chance. "
            f"About {more:,} more items would settle it."
        )
    return SkillScore(
        category=category,
        tally=tally,
        accuracy=accuracy,
        brier=brier,
        ece=tally.calibration.error() if tally.chance.n else None,
        extras=tally.extras(),
        policies=[policies[spec] for spec in specs],
        findings=[finding for each in found for finding in each.findings],
        patterns=patterns,
        notes=notes,
        more_items=more,
    )


def _notes(tallies: Mapping[str, Tally], policies: Mapping[str, PolicyNote]) -> list[str]:
    notes = []
    if sum(len(tally.samples) for tally in tallies.values() if tally.failed) > SEARCHES:
        notes.append(
            f"Patterns are looked for in {SEARCHES} specs, from the skills with the most errors, "
            "and in any with a finding. Choose another with --skill."
        )
    if unanswered := sum(tally.unanswered for tally in tallies.values()):
        notes.append(f"Unanswered questions: {unanswered:,}. Each counts as wrong, and as uniform for Brier.")
    if any(tally.pairs.has_gaps() for tally in tallies.values()):
        notes.append("In AUROC, each comparison with an unanswered question counts as a tie.")
    if sampled := sum(tally.sampled for tally in tallies.values()):
        notes.append(
            f"Brier and ECE mean nothing here, nor does AUROC. Answers that were sampled, "
            f"with no probabilities: {sampled:,}."
        )
    if repeated := [tally.repeats for tally in tallies.values() if tally.repeats.tries > 1]:
        notes.append("Accuracy, Brier, ECE and the findings are those of each item's first try.")
        if short := sum(repeats.left_out for repeats in repeated):
            notes.append(f"Items that lack some tries, and are left out of the figures on tries: {short:,}.")
    for name, tally in sorted(tallies.items()):
        if any(source.endswith(f":{HUNTED}") for source in tally.by_source):
            notes.append(
                f"{name} holds items that a hunt kept because a model failed them. Accuracy on those is not "
                "that on ordinary cases, and a misreading or a pattern may only show how they were chosen."
            )
        if dominant := tally.dominant_answer():
            notes.append(
                f'In {name} the model answers "{dominant[0]}" to {dominant[1]:.0%} of the questions.'
            )
        for key, levels in tally.misleading_levels.items():
            notes.append(
                f'In {name} the levels of "{key}" are {", ".join(levels)}, and an answer\'s keys are read as '
                f'indices: "0" is the level {levels[0]}. '
                "A model that keys its answer by level is scored wrongly."
            )
        if any(spec not in policies and evidence.tried() for spec, evidence in tally.evidence.items()):
            notes.append(f"{name} has no diagnosis: the rows whose meta holds the policy were left out.")
    return notes
