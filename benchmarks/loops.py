"""The yardstick: what one would write by hand for three of the policies.

Each loop draws params and a record, words the rule in one phrasing and writes the rows to Parquet. It
writes no `meta`, balances nothing and checks nothing. Run: python benchmarks/loops.py NAME COUNT FILE
"""

import json
import random
import sys
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

Item = tuple[dict[str, Any], dict[str, Any], dict[str, Any]]

GIVEN = ["Aiko", "Amara", "Bilal", "Clara", "Emeka", "Hana", "Ivan", "Leila", "Mateo", "Nora"]
FAMILY = ["Abara", "Berg", "Costa", "Demir", "Gupta", "Ito", "Novak", "Park", "Rossi", "Zhou"]
CITIES = ["Athens", "Berlin", "Cairo", "Delhi", "Lagos", "Lima", "Oslo", "Paris", "Seoul", "Tokyo"]
COUNTRIES = ["Brazil", "Canada", "Germany", "Japan"]
OUTCOMES = {
    "decline": "Decline the rental",
    "both": "Approve with a surcharge and a deposit",
    "surcharge": "Approve with a surcharge",
    "deposit": "Approve with a deposit",
    "approve": "Approve at the standard rate",
}
LEVELS = ["low", "medium", "high", "critical"]


def person(rng: random.Random) -> str:
    return f"{rng.choice(GIVEN)} {rng.choice(FAMILY)}"


def rental(rng: random.Random) -> Item:
    min_age, young_age = rng.randint(19, 23), rng.randint(24, 27)
    min_years, veteran_years = rng.randint(1, 3), rng.choice([5, 8, 10])
    age = rng.randint(17, 80)
    record = {
        "customer": person(rng),
        "pickup_city": rng.choice(CITIES),
        "rental_days": rng.randint(1, 21),
        "age": age,
        "years_licensed": (years := rng.randint(0, min(60, age - 16))),
        "suspended": rng.random() < 0.2,
        "payment": rng.choice(["credit_card", "debit_card", "cash"]),
        "car_class": rng.choice(["economy", "compact", "SUV", "luxury"]),
    }
    risky = (record["payment"] != "credit_card" or record["car_class"] == "luxury") and years < veteran_years
    if age < min_age or years < min_years or record["suspended"]:
        gold = "decline"
    elif age < young_age:
        gold = "both" if risky else "surcharge"
    else:
        gold = "deposit" if risky else "approve"
    rule = f"""The booking is risky if, and only if, both of these hold:
- at least one of these holds:
  - payment is by debit card or cash
  - the car class is luxury
- the exception does not apply. The exception: the driver has held a licence for at least {veteran_years} years

Apply the first rule that fits.
1. If at least one of these holds, decline the rental:
   - the driver is less than {min_age} years old
   - the driver has held a licence for less than {min_years} year{"s" * (min_years > 1)}
   - the licence is suspended
2. If the driver is less than {young_age} years old and the booking is risky, approve with a surcharge and a deposit.
3. If the driver is less than {young_age} years old, approve with a surcharge.
4. If the booking is risky, approve with a deposit.
5. Otherwise, approve at the standard rate.

What should the rental desk do?"""  # noqa: E501
    question = {"type": "choice", "instructions": rule, "criteria": OUTCOMES}
    return record, {"decision": question}, {"decision": {key: float(key == gold) for key in OUTCOMES}}


def admission(rng: random.Random) -> Item:
    mark, gpa = rng.randrange(55, 86, 5), rng.randint(25, 37) / 10
    letters, years = rng.randint(2, 4), rng.randint(1, 6)
    record: dict[str, Any] = {
        "applicant": person(rng),
        "home_city": rng.choice(CITIES),
        "age": rng.randint(25, 55),
        "exam_score": rng.randint(30, 100),
        "gpa": rng.randint(20, 40) / 10,
        "reference_letters": rng.randint(0, 5),
        "years_worked": rng.randint(0, 9),
        "passed_interview": rng.random() < 0.5,
        "unpaid_tuition": rng.random() < 0.5,
        "misconduct_record": rng.random() < 0.5,
    }
    requirements = [
        (f"the exam score is at least {mark}", record["exam_score"] >= mark),
        (f"the GPA is more than {gpa}", record["gpa"] > gpa),
        (f"the applicant has at least {letters} reference letters", record["reference_letters"] >= letters),
        (f"the applicant has worked for at least {years} years", record["years_worked"] >= years),
        ("the applicant has passed the interview", record["passed_interview"]),
    ]
    (a_text, a), (b_text, b), (c_text, c) = rng.sample(requirements, 3)
    shape = rng.randrange(4)
    if shape == 0:
        text, gold = f"{a_text} and {b_text}", a and b
    elif shape == 1:
        text, gold = f"{a_text} or {b_text}", a or b
    elif shape == 2:
        text, gold = f"at least one of these holds:\n  - {a_text} and {b_text}\n  - {c_text}", (a and b) or c
    else:
        text, gold = f"both of these hold:\n  - {a_text} or {b_text}\n  - {c_text}", (a or b) and c
    if rng.random() < 0.5:
        bar, words = rng.choice(
            [("unpaid_tuition", "unpaid tuition"), ("misconduct_record", "a misconduct record")]
        )
        text = f"both of these hold:\n- {text}\n- the exception does not apply: the applicant has {words}"
        gold = gold and not record[bar]
    rule = f"The applicant gets a place if {text}\nOtherwise, the answer is no.\n\n"
    question = {"type": "noul", "instructions": rule + "Is this applicant to be offered a place?"}
    return record, {"admit": question}, {"admit": {"false": float(not gold), "true": float(gold)}}


def fraud_points(rng: random.Random) -> Item:
    large, new = rng.randrange(500, 2001, 250), rng.choice([7, 14, 30, 60])
    failures, busy = rng.randint(2, 4), rng.randint(4, 7)
    bands = rng.choice([20, 25]), rng.choice([40, 45, 50]), rng.choice([65, 70, 75])
    disguise, words = rng.choice(
        [("uses_vpn", "the customer uses a VPN"), ("disposable_email", "the email address is disposable")]
    )
    record: dict[str, Any] = {
        "order_id": f"ORD-{rng.randrange(100_000):05}",
        "customer": person(rng),
        "device": rng.choice(["phone", "tablet", "laptop"]),
        "amount": rng.randint(500, 300_000) / 100,
        "billing_country": rng.choice(COUNTRIES),
        "shipping_country": rng.choice(COUNTRIES),
        "account_age_days": rng.randint(0, 120),
        "failed_payments": rng.randint(0, 6),
        "orders_today": rng.randint(1, 9),
        "uses_vpn": rng.random() < 0.5,
        "disposable_email": rng.random() < 0.5,
    }
    risk = (
        30 * (record["amount"] > large)
        + 25 * (record["billing_country"] != record["shipping_country"])
        + 20 * (record["account_age_days"] < new)
        + 15 * (record["failed_payments"] > failures)
        + 10 * (record["orders_today"] >= busy)
        + 5 * record[disguise]
    )
    gold = sum(risk >= band for band in bands)
    rule = f"""The risk score starts at 0. Every line that applies changes it:
- add 30 if the amount is more than ${large:,}
- add 25 if the billing country is not the same as the shipping country
- add 20 if the account is less than {new} days old
- add 15 if payment has failed more than {failures} times
- add 10 if the customer has placed at least {busy} orders today
- add 5 if {words}

Apply the first rule that fits.
1. If the risk score is less than {bands[0]}, the answer is "low".
2. If the risk score is less than {bands[1]}, the answer is "medium".
3. If the risk score is less than {bands[2]}, the answer is "high".
4. Otherwise, the answer is "critical".

What is the risk level of this order?"""
    question = {"type": "score", "instructions": rule, "criteria": LEVELS}
    return record, {"level": question}, {"level": {str(level): float(level == gold) for level in range(4)}}


LOOPS: dict[str, Callable[[random.Random], Item]] = {
    "admission": admission,
    "rental": rental,
    "fraud_points": fraud_points,
}


def write(name: str, count: int, path: str) -> None:
    rng, make = random.Random(0), LOOPS[name]
    same = {
        "category": "rules",
        "skill": f"rules/{name}",
        "source": name,
        "split": "generated",
        "license": "CC0-1.0",
    }
    schema = pa.schema((column, pa.string()) for column in ("id", *same, "state", "questions", "targets"))
    with pq.ParquetWriter(path, schema) as writer:
        for start in range(0, count, 50_000):
            numbers = range(start, min(count, start + 50_000))
            states, questions, targets = [], [], []
            for _ in numbers:
                record, question, target = make(rng)
                states.append(json.dumps(record))
                questions.append(json.dumps(question))
                targets.append(json.dumps(target))
            columns = {column: [value] * len(numbers) for column, value in same.items()}
            columns |= {"id": [f"{name}-{number:07}" for number in numbers]}
            writer.write_table(
                pa.table(columns | {"state": states, "questions": questions, "targets": targets}, schema)
            )


if __name__ == "__main__":
    write(sys.argv[1], int(sys.argv[2]), sys.argv[3])
