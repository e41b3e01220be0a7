"""The shape of Jev Skills: its skills, their sizes and its configs."""

SIZES = {
    "agents/agent_action": 586,
    "agents/browser": 600,
    "agents/tools": 571,
    "games_spatial/chess": 600,
    "games_spatial/game_moves_facts_in_question": 440,
    "games_spatial/game_moves_facts_in_state": 440,
    "games_spatial/game_rules": 320,
    "games_spatial/small_games": 380,
    "games_spatial/spatial_coordinates": 420,
    "games_spatial/spatial_grids": 420,
    "judging/grounding": 566,
    "judging/response_judging": 587,
    "rules/admission": 400,
    "rules/agent_rules": 400,
    "rules/authority": 400,
    "rules/fraud_points": 400,
    "rules/missing_facts": 640,
    "rules/patent_phrases": 400,
    "rules/rental": 400,
    "rules/sharc": 400,
    "safety/content_safety": 435,
    "safety/prompt_injection": 363,
}

_SPATIAL = [skill for skill in SIZES if skill.startswith(("games_spatial/game_", "games_spatial/spatial_"))]


def configs(skills: list[str]) -> dict[str, list[str]]:
    """The skills of each config that has any."""
    named = {"default": skills}
    for skill in skills:
        category = skill.partition("/")[0]
        # `datasets` makes a folder of a config's name. Skills of other categories stay in `default`.
        if category.replace("-", "_").isidentifier() and category not in ("default", "rules7", "spatial"):
            named.setdefault(category, []).append(skill)
    named["rules7"] = named.get("rules", [])
    named["spatial"] = [skill for skill in skills if skill in _SPATIAL]
    return {name: members for name, members in named.items() if members}
