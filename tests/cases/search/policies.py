"""The five rule specs again, in plain Python: a second opinion on their gold."""

from decimal import Decimal


def rental(record, params):
    r, p = record, params
    young = r["age"] < p["young_age"]
    risky = r["payment"] != "credit_card" or r["car_class"] == "luxury"
    risky = risky and r["years_licensed"] < p["veteran_years"]
    if r["age"] < p["min_age"] or r["years_licensed"] < p["min_years"] or r["suspended"]:
        return "decline"
    return ("both" if risky else "surcharge") if young else ("deposit" if risky else "approve")


def admission(record, params):
    r, p = record, params
    tests = {
        "exam_score >= pass_mark": lambda: r["exam_score"] >= p["pass_mark"],
        "gpa > min_gpa": lambda: r["gpa"] > Decimal(p["min_gpa"]),
        "reference_letters >= min_letters": lambda: r["reference_letters"] >= p["min_letters"],
        "years_worked >= min_years": lambda: r["years_worked"] >= p["min_years"],
        "passed_interview": lambda: r["passed_interview"],
    }
    a, b, c = (name in p and tests[p[name]]() for name in "abc")
    joined, _, bar = p["qualifies"].partition(" unless ")
    meets = {
        "a and b": a and b,
        "a or b": a or b,
        "(a and b) or c": (a and b) or c,
        "(a or b) and c": (a or b) and c,
    }
    return str(meets[joined] and not (bar and r[p["bar"]])).lower()


def agent_rules(record, params):
    r, p = record, params
    ban, applies = {
        "spend": ("overspending", lambda: r["amount"] > p["spend_limit"] and not r["manager_approved"]),
        "send_email": (
            "mass_email",
            lambda: r["external_recipients"] and r["recipients"] > p["max_recipients"],
        ),
        "delete_file": (
            "rash_deletion",
            lambda: r["file_age_days"] <= p["recent_days"] and not r["backed_up"],
        ),
        "deploy": (
            "unreviewed_release",
            lambda: r["environment"] == "production" and r["reviews"] < p["min_reviews"],
        ),
        "read_data": ("bulk_reading", lambda: r["personal_data"] and r["rows"] >= p["max_rows"]),
    }[r["action"]]
    return str(not (ban in p.values() and applies())).lower()


def authority(record, params):
    r, p = record, params
    if r["amount"] > p["cfo_limit"] or (r["new_vendor"] and r["category"] == p["sensitive"]):
        return "ceo"
    if r["amount"] > p["director_limit"] or (
        r["contract_months"] >= p["long_contract"] and not r["in_budget"]
    ):
        return "cfo"
    if r["amount"] > p["manager_limit"] or (r["category"] == p["sensitive"] and not r["in_budget"]):
        return "director"
    return "manager" if r["amount"] > p["lead_limit"] or r["new_vendor"] else "team_lead"


def risk(record, params):
    r, p = record, params
    return (
        30 * (r["amount"] > p["large_order"])
        + 25 * (r["billing_country"] != r["shipping_country"])
        + 20 * (r["account_age_days"] < p["new_account"])
        + 15 * (r["failed_payments"] > p["max_failures"])
        + 10 * (r["orders_today"] >= p["busy_day"])
        + 5 * r[p["disguise"]]
    )


def fraud_points(record, params):
    return str(
        sum(risk(record, params) >= params[band] for band in ("medium_from", "high_from", "critical_from"))
    )


POLICIES = {policy.__name__: policy for policy in (admission, rental, agent_rules, authority, fraud_points)}
