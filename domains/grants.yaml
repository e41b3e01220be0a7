# A foundation assesses a charity's request for a grant.
subject: the proposal
facts: |
  fact contact: person
  fact reference: code "GR-#####"
  fact amount_requested: int 2000..120000 step 1000 called "the amount requested" unit "${}"
questions: |
  noul shortlisted "Is the proposal shortlisted?"
      no
      yes
  choice decision "What should the foundation do?"
      reject "Reject the proposal"
      resubmit "Ask for a revised proposal"
      conditions "Fund it with conditions"
      fund "Fund it as it stands"
  score priority "What priority does the proposal get?"
      "low"
      "medium"
      "high"
  number award "How much is awarded?" unit "${}"
      0
      amount_requested * {0.4, 0.5}
      amount_requested * {0.75, 0.8}
      amount_requested
topics:
  governance:
    facts: |
      fact registered: bool says "the charity is registered"
      fact trustees: int 1..12 says "the charity has {} [trustee|trustees]"
      fact years_running: int 0..15 says "the charity has run for {} [year|years]"
      fact board_meetings: int 0..12 says "the board met {} [time|times] last year"
      fact safeguarding_policy: bool says "the charity has a safeguarding policy"
      fact sponsor: bool says "the charity has an established sponsor"
      fact governance_award: bool says "the charity has a governance award"
    bars: not registered
    concerns: |
      trustees < {3..6}
      years_running < {1..5}
      not safeguarding_policy
    minor: |
      board_meetings < {2, 3, 4, 6}
    merits: |
      sponsor excuses trustees, years_running, board_meetings
      governance_award excuses trustees, board_meetings
    related: trustees, board_meetings
  finances:
    facts: |
      fact insolvent: bool says "the charity is insolvent"
      fact reserves_months: int 0..18 says "the reserves cover {} [month|months]"
      fact deficit: int 0..80000 step 1000 called "last year's deficit" unit "${}"
      fact largest_donor_percent: int 5..95 says "the largest donor gives {} of the income" unit "{}%"
      fact audited: bool says "the accounts are audited"
      fact endowment: bool says "the charity has an endowment"
      fact pledged_income: int 0..200000 step 5000 called "the pledged income" unit "${}"
    bars: insolvent
    concerns: |
      reserves_months < {1, 2, 3, 4, 6, 9}
      deficit > {5000, 10000, 20000, 25000, 40000, 50000}
      not audited
    minor: |
      largest_donor_percent > {30..80 step 10}
    merits: |
      endowment excuses reserves_months, deficit, largest_donor_percent
      pledged_income >= {50000, 100000, 150000} excuses reserves_months, deficit, largest_donor_percent
    related: reserves_months, deficit, largest_donor_percent
  budget:
    facts: |
      fact repays_debt: bool says "the grant is for repaying debt"
      fact programme: one of "pilot", "growth", "capital" called "the programme"
      fact overhead_percent: int 0..45 called "the overhead" unit "{}%"
      fact match_percent: int 0..70 called "the match funding" unit "{}%"
      fact purchases: list 0..4 of int 500..20000 step 500 unit "${}"
      assume sum(p for p in purchases) <= amount_requested
      fact rural: bool says "the project is rural"
      fact costs_benchmarked: bool says "the costs were benchmarked"
      let ceiling = table by programme
          | "pilot"   | {15000, 25000}  |
          | "growth"  | {50000, 60000}  |
          | "capital" | {80000, 100000} |
          called "the programme's ceiling"
    bars: repays_debt
    concerns: |
      amount_requested > ceiling
      overhead_percent > {10..35 step 5}
      match_percent < {10, 15, 20, 25, 30, 50}
    minor: |
      any(p > {2500, 5000, 7500, 10000, 12500, 15000} for p in purchases)
    merits: |
      rural excuses overhead_percent, match_percent
      costs_benchmarked excuses amount_requested, overhead_percent, purchases
    related: amount_requested, match_percent
  impact:
    facts: |
      fact party_political: bool says "the project is party-political"
      fact people_reached: int 10..1500 step 10 says "the project reaches {} people"
      fact reviewer_score: int 20..100 called "the reviewer's score"
      fact support_letters: int 0..8 says "the proposal has {} [letter|letters] of support"
      fact evaluation_plan: bool says "there is an evaluation plan"
      fact priority_area: bool says "the project is in a priority area"
      fact successful_pilot: bool says "there was a successful pilot"
    bars: party_political
    concerns: |
      people_reached < {50, 100, 150, 200, 250, 500}
      reviewer_score < {50..75 step 5}
      not evaluation_plan
    minor: |
      support_letters < {2..4}
    merits: |
      priority_area excuses people_reached, reviewer_score, support_letters
      successful_pilot
    related: people_reached, reviewer_score
  delivery:
    facts: |
      fact funded_elsewhere: bool says "the project is fully funded by another grant"
      fact submitted: date 2026-01-01..2026-04-30 called "the submission date"
      fact starts: date 2026-01-01..2026-10-31 called "the start date"
      assume submitted <= starts
      fact duration_months: int 3..60 says "the project lasts {} months"
      fact unfilled_posts: int 0..8 says "the project has {} unfilled [post|posts]"
      fact permits_pending: bool says "a permit is pending" else "no permit is pending"
      fact lead_experience_years: int 0..25 says "the project lead has {} [year|years] of experience"
      fact delivery_partner: bool says "the project has a delivery partner"
    bars: funded_elsewhere
    concerns: |
      starts < submitted + {2, 4, 6, 8, 10, 12} weeks
      duration_months > {12, 18, 24, 30, 36, 48}
      unfilled_posts > {1..5}
    minor: |
      permits_pending
    merits: |
      lead_experience_years >= {5, 8, 10, 15} excuses starts, duration_months, unfilled_posts
      delivery_partner excuses starts, duration_months, unfilled_posts
    related: starts, unfilled_posts, permits_pending
  track record:
    facts: |
      fact misused_funds: bool says "the charity has misused funds" else "the charity has not misused funds"
      fact late_reports: int 0..9 says "the charity has filed {} late [report|reports]"
      fact targets_met_percent: int 20..100 says "the charity met {} of its targets" unit "{}%"
      fact unspent_percent: int 0..60 says "{} of the last grant is unspent" unit "{}%"
      fact upheld_complaints: int 0..7 called "the number of upheld complaints"
      fact new_management: bool says "the charity is under new management"
      fact funder_reference: bool says "the charity has a reference from another funder"
    bars: misused_funds
    concerns: |
      late_reports > {1..6}
      targets_met_percent < {40..90 step 10}
      unspent_percent > {10, 15, 20, 25, 30, 40}
      upheld_complaints > {1..4}
    merits: |
      new_management
      funder_reference
    related: targets_met_percent, unspent_percent
