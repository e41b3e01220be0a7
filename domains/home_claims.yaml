# A home insurer handles a claim for damage.
subject: the claim
facts: |
  fact policyholder: person
  fact claim: code "CL-######"
  fact amount_claimed: int 2500..30000 step 100 called "the amount claimed" unit "${}"
  fact loss_date: date 2026-03-01..2026-06-30 called "the date of the loss"
  fact reported: date 2026-03-01..2026-09-30 called "the date of the report"
  assume loss_date <= reported
questions: |
  noul investigate "Does the claim go to the investigations team?"
      yes
      no
  choice decision "What should the claims handler do?"
      deny "Deny the claim"
      adjuster "Send a loss adjuster"
      desk_review "Review it at the desk"
      pay "Pay it at once"
  number payout "How much is paid out?" unit "${}"
      0
      amount_claimed * {0.75, 0.8}
      amount_claimed - {250, 500}
      amount_claimed
  date decision_due "By when must the insurer decide the claim?"
      reported + {45, 60} days
      reported + {21, 30} days
      reported + {7, 10, 14} days
topics:
  cover:
    facts: |
      fact policy_lapsed: bool says "the policy has lapsed" else "the policy has not lapsed"
      fact plan: one of "basic", "standard", "premium" called "the plan"
      fact days_unoccupied: int 0..150 says "the home had been unoccupied for {} [day|days]"
      fact premium_overdue_days: int 0..120 says "the premium is {} [day|days] overdue"
      fact underinsured_percent: int 0..60 says "the home is underinsured by {}" unit "{}%"
      fact cause: one of "fire", "storm", "vandalism", "rot", "pests" called "the cause"
      fact customer_years: int 0..25 says "the policyholder has been a customer for {} [year|years]"
      fact broker_error: bool says "there was a broker's error"
      let vacancy_limit = table by plan
          | "basic"    | {30, 45}  |
          | "standard" | {60, 75}  |
          | "premium"  | {90, 120} |
          called "the plan's vacancy limit"
    bars: policy_lapsed
    concerns: |
      days_unoccupied > vacancy_limit
      premium_overdue_days > {7, 14, 30, 45, 60, 90}
      underinsured_percent > {10, 15, 20, 25, 30, 40}
      cause in ("rot", "pests")
    merits: |
      customer_years >= {5, 10, 15} excuses premium_overdue_days, underinsured_percent
      broker_error excuses days_unoccupied, premium_overdue_days, underinsured_percent
  cooperation:
    facts: |
      fact refused_inspection: bool says "the policyholder refused an inspection" else "the policyholder did not refuse an inspection"
      fact days_to_return_form: int 0..90 says "the form was returned after {} [day|days]"
      fact missed_visits: int 0..6 says "the policyholder missed {} [visit|visits]"
      fact reminders: int 0..8 called "the number of reminders sent"
      fact in_hospital: bool says "the policyholder was in hospital"
      fact disaster_declared: bool says "a disaster was declared" else "no disaster was declared"
    bars: refused_inspection
    concerns: |
      reported > loss_date + {14, 21, 30, 45, 60, 90} days
      missed_visits > {1..4}
    minor: |
      reminders > {1..6}
      days_to_return_form > {10, 14, 21, 30, 45, 60}
    merits: |
      in_hospital
      disaster_declared
    related: days_to_return_form, missed_visits, reminders
  evidence:
    facts: |
      fact receipts_altered: bool says "the receipts were altered"
      fact photos: int 0..12 says "the claim has {} [photo|photos]"
      fact repair_quotes: int 0..5 says "the claim has {} repair [quote|quotes]"
      fact items: list 1..4
          value: int 50..4000 step 50 unit "${}"
          has_receipt: bool says "the item has a receipt"
      assume unproven <= amount_claimed
      fact debris_kept: bool says "the debris was kept"
      fact official_report: bool says "there is an official report"
      fact witnesses: int 0..4 called "the number of witnesses"
      let unproven = sum(i.value for i in items if not i.has_receipt) called "the unproven value"
    bars: receipts_altered
    concerns: |
      unproven > {500, 1000, 1500, 2000, 3000, 5000}
    minor: |
      photos < {2..6}
      not debris_kept
      repair_quotes < {2, 3}
    merits: |
      official_report excuses photos, unproven, debris_kept
      witnesses >= {2, 3} excuses photos, unproven, debris_kept
    related: photos, unproven, debris_kept
  upkeep:
    facts: |
      fact deliberate_damage: bool says "the damage was deliberate"
      fact ignored_notices: int 0..8 says "the policyholder ignored {} repair [notice|notices]"
      fact roof_age: int 0..60 says "the roof is {} [year|years] old"
      fact months_since_service: int 0..60 says "the last boiler service was {} [month|months] ago"
      fact known_defect: bool says "there was a known defect"
      fact survey_passed: bool says "the home passed its last survey" else "the home failed its last survey"
      fact maintenance_contract: bool says "the home has a maintenance contract"
    bars: deliberate_damage
    concerns: |
      ignored_notices > {1..5}
      roof_age > {20..45 step 5}
      known_defect
    minor: |
      months_since_service > {12, 15, 18, 24, 36, 48}
    merits: |
      survey_passed excuses roof_age, months_since_service
      maintenance_contract excuses roof_age, months_since_service
    related: ignored_notices, roof_age, known_defect
  credibility:
    facts: |
      fact on_fraud_register: bool says "the policyholder is on the fraud register"
      fact policy_age_days: int 1..400 says "the policy was {} [day|days] old at the loss"
      fact earlier_claims: int 0..8 says "the policyholder has made {} earlier [claim|claims]"
      fact story_changes: int 0..5 says "the story has changed {} [time|times]"
      fact cover_just_raised: bool says "the cover was raised just before the loss" else "the cover was not raised just before the loss"
      fact video_evidence: bool says "there is a video of the loss"
      fact interview_passed: bool says "the policyholder passed an interview" else "the policyholder has not passed an interview"
    bars: on_fraud_register
    concerns: |
      policy_age_days < {14, 30, 45, 60, 90, 180}
      earlier_claims > {1..6}
      story_changes > {1..3}
      cover_just_raised
    merits: |
      video_evidence
      interview_passed
    related: policy_age_days, earlier_claims, cover_just_raised
  repair costs:
    facts: |
      fact paid_elsewhere: bool says "the loss was paid by another insurer"
      fact hourly_rate: int 30..200 step 5 called "the builder's hourly rate" unit "${}"
      fact above_estimate_percent: int 0..80 says "the bill is {} above the estimate" unit "{}%"
      fact hotel_nights: int 0..60 says "the claim includes {} hotel [night|nights]"
      fact includes_upgrade: bool says "the repair is an upgrade"
      fact preapproved: bool says "the costs were preapproved"
      fact emergency_repair: bool says "the repair was an emergency"
    bars: paid_elsewhere
    concerns: |
      above_estimate_percent > {10, 15, 20, 25, 30, 50}
    minor: |
      hourly_rate > {70, 80, 90, 100, 120, 150}
      hotel_nights > {5, 7, 10, 14, 21, 30}
      includes_upgrade
    merits: |
      preapproved
      emergency_repair excuses hourly_rate, above_estimate_percent, hotel_nights
    related: hourly_rate, above_estimate_percent
