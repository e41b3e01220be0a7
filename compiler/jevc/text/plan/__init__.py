"""The first step of wording: what to say. It knows the logic, and no English."""
