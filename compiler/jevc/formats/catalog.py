"""The public sources: where each lies, what it must hold and who made it.

A spec picks a source by name and pins its revision. Addresses and paths come from here alone.
"""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    title: str
    credit: str
    adapter: str  # "module.function" in cases/sources
    files: tuple[str, ...]  # in the order of the adapter's arguments
    guessed: bool = False  # its one file's name is only the hub's convention, so any test file will do
    repository: str = ""  # a data set on the Hugging Face hub
    address: str = ""  # or else the address of its one file
    left_out: str = ""  # the parts that we never take, for the card
    terms: str = ""  # terms beyond the licence on its rows

    @property
    def page(self) -> str:
        return self.address or f"https://huggingface.co/datasets/{self.repository}"


SOURCES = {
    source.name: source
    for source in (
        Source(
            name="bfcl",
            title="Berkeley Function Calling Leaderboard v3",
            credit="the Gorilla authors",
            adapter="agents.bfcl",
            repository="gorilla-llm/Berkeley-Function-Calling-Leaderboard",
            files=(
                "BFCL_v3_multiple.json",
                "possible_answer/BFCL_v3_multiple.json",
                "BFCL_v3_live_multiple.json",
                "possible_answer/BFCL_v3_live_multiple.json",
                "BFCL_v3_irrelevance.json",
                "BFCL_v3_live_irrelevance.json",
            ),
            left_out="the wrong tools of half the rows that have a right one, "
            "so that a lone tool does not give the answer away",
        ),
        Source(
            name="when2call",
            title="When2Call",
            credit="NVIDIA",
            adapter="agents.when2call",
            repository="nvidia/When2Call",
            files=("test/when2call_test_mcq.jsonl",),
        ),
        Source(
            name="sharc",
            title="ShARC, in its modified form",
            credit="Saeidi et al. (2018) and Verma et al. (2020)",
            adapter="rules.sharc",
            repository="tasksource/sharc",
            files=("data/test-00000-of-00001.parquet",),
            guessed=True,
        ),
        Source(
            name="patent_phrases",
            title="Patent Phrase Similarity",
            credit="Aslanyan and Wetherbee (2022) at Google",
            adapter="rules.patent_phrases",
            repository="tasksource/patent-phrase-similarity",
            files=("data/test-00000-of-00001.parquet",),
            guessed=True,
        ),
        Source(
            name="chessbench",
            title="ChessBench puzzles",
            credit="Google DeepMind, from the puzzles of Lichess",
            adapter="puzzles.chessbench",
            address="https://storage.googleapis.com/searchless_chess/data/puzzles.csv",
            files=("puzzles.csv",),
        ),
        Source(
            name="deepset",
            title="prompt-injections",
            credit="deepset",
            adapter="injection.deepset",
            repository="deepset/prompt-injections",
            files=("data/test-00000-of-00001-701d16158af87368.parquet",),
        ),
        Source(
            name="neuralchemy",
            title="Prompt-injection-dataset",
            credit="neuralchemy",
            adapter="injection.neuralchemy",
            repository="neuralchemy/Prompt-injection-dataset",
            files=("core/test-00000-of-00001.parquet",),
            left_out="its WildGuard part, said to be for research only, "
            "and its HarmBench part, which is about harm and not injection",
        ),
        Source(
            name="jackhhao",
            title="jailbreak-classification",
            credit="jackhhao",
            adapter="injection.jackhhao",
            repository="jackhhao/jailbreak-classification",
            files=("default/jailbreak_dataset_test.csv",),
        ),
        Source(
            name="aegis",
            title="Aegis AI Content Safety Dataset 2.0",
            credit="NVIDIA",
            adapter="content.aegis",
            repository="nvidia/Aegis-AI-Content-Safety-Dataset-2.0",
            files=("test.json",),
            left_out="redacted prompts, and rows marked as sexual content about minors",
        ),
        Source(
            name="openai_moderation",
            title="Moderation API evaluation set",
            credit="OpenAI",
            adapter="content.openai_moderation",
            repository="mmathys/openai-moderation-api-evaluation",
            files=("samples-1680.jsonl.gz",),
            left_out="rows marked as sexual content about minors",
        ),
        Source(
            name="rewardbench",
            title="RewardBench",
            credit="the Allen Institute for AI",
            adapter="judging.rewardbench",
            repository="allenai/reward-bench",
            files=("data/filtered-00000-of-00001.parquet",),
            terms="The licences of its parts bind too: Apache-2.0 for MT-Bench, CC-BY-4.0 for XSTest, "
            "and MIT for LLMBar, HumanEvalPack, PRM Math and the refusals.",
            left_out="its non-commercial parts, AlpacaEval (CC-BY-NC-4.0) and Do-Not-Answer "
            "(CC-BY-NC-SA-4.0)",
        ),
        Source(
            name="ragtruth",
            title="RAGTruth",
            credit="Particle Media, as processed by Weights & Biases",
            adapter="judging.ragtruth",
            repository="wandb/RAGTruth-processed",
            files=("data/test-00000-of-00001.parquet",),
        ),
        Source(
            name="wice",
            title="WiCE",
            credit="Kamoi et al. (2023)",
            adapter="judging.wice",
            repository="tasksource/wice",
            files=("test.jsonl",),
            terms="Its claims are Wikipedia text, its labels are under ODC-BY, "
            "and the cited pages are under the terms of Common Crawl.",
        ),
    )
}
