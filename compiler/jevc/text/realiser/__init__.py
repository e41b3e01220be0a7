"""The second step of wording: how to say a plan. It knows English, and no logic."""
